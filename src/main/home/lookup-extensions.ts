// The tools by which every agent, external ones too, searches and reads what was said.
import type { Extension } from '../agents/tools/tool.ts';
import { forkExtension } from '../conversation/fork/fork-extension.ts';
import { recallExtension, type RecallStores } from '../conversation/recall/recall-extension.ts';
import { transcriptExtension } from '../conversation/recall/transcript-extension.ts';
import type { HomePaths } from './paths.ts';

export const lookupExtensions = (stores: RecallStores, { isScratch }: HomePaths): Extension[] => [
  transcriptExtension(stores.blobs),
  forkExtension(stores),
  ...(isScratch ? [] : [recallExtension(stores)]),
];
