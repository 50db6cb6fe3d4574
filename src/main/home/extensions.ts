// What the assistant is given in a turn, besides the thread.
import { projectExtension } from '../agents/tools/project-extension.ts';
import type { Extension } from '../agents/tools/tool.ts';
import { attachmentExtension } from '../conversation/attachment-extension.ts';
import { forkExtension } from '../conversation/fork/fork-extension.ts';
import { ownerExtension } from '../conversation/owner-extensions.ts';
import type { AgentParts } from './agents.ts';

export const extensionsOf = ({ stores, paths, env }: AgentParts): Extension[] => [
  projectExtension({ blobs: stores.blobs, clock: stores.clock, env }, paths.own),
  forkExtension(stores),
  attachmentExtension(stores),
  ownerExtension(stores, !paths.isScratch),
];
