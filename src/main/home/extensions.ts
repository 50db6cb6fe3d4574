// What the assistant is given in a turn, besides the thread.
import { collaborationExtension } from '../agents/tools/collaboration.ts';
import { fetchExtension, type FetchHost } from '../agents/tools/fetch/fetch-tool.ts';
import { programExtension } from '../agents/tools/programs.ts';
import { projectExtension } from '../agents/tools/project-extension.ts';
import type { Extension } from '../agents/tools/tool.ts';
import { attachmentExtension } from '../conversation/attachment-extension.ts';
import { ownerExtension } from '../conversation/owner-extensions.ts';
import type { Stores } from '../conversation/stores.ts';
import type { CommandHost } from '../workspace/processes/run-command.ts';
import { lookupExtensions } from './lookup-extensions.ts';
import type { HomePaths } from './paths.ts';

export const extensionsOf = (
  stores: Stores<'threads' | 'blobs' | 'memory' | 'suggestions' | 'picker' | 'secrets'>,
  host: CommandHost,
  paths: HomePaths,
  web: FetchHost['web'],
): Extension[] => [
  projectExtension(host),
  programExtension(host.clock),
  fetchExtension({ web, clock: host.clock }),
  collaborationExtension,
  ...lookupExtensions(stores, paths),
  attachmentExtension(stores),
  ownerExtension(stores, !paths.isScratch),
];
