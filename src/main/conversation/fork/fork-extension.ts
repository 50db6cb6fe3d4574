// The tool by which a fork's agent reaches its parent's transcript, and nothing else.
import { existsSync } from 'node:fs';
import { ClewError } from '../../../shared/errors.ts';
import { PARENT_TOOL } from '../../../shared/lookup-tools.ts';
import { lookUpIn } from '../../agents/tools/look-up.ts';
import { Lookup } from '../../agents/tools/stored-file.ts';
import { defineTool, internalPlan, type Extension } from '../../agents/tools/tool.ts';
import { linesOf } from '../../disk/lines.ts';
import type { Stores } from '../stores.ts';
import { ensureTranscript } from './transcript.ts';

const transcriptTool = (stores: Stores<'threads' | 'blobs'>, threadId: string) =>
  defineTool({
    name: PARENT_TOOL,
    description: 'Search or read the transcript of the thread this one was forked from.',
    input: Lookup,
    target: ({ query, offset = 1 }) => query ?? `line ${offset}`,
    readOnly: true,
    plan: (lookup) =>
      internalPlan(async (control) => {
        const path = stores.threads.files(threadId).parent;
        await ensureTranscript(stores, threadId);
        if (!existsSync(path))
          throw new ClewError('not_found', 'The parent thread and its transcript are gone.');
        return { output: await lookUpIn(() => linesOf(path).map((line) => `${line}\n`), lookup, control) };
      }),
  });

export const forkExtension =
  (stores: Stores<'threads' | 'blobs'>): Extension<'thread'> =>
  ({ thread }) =>
    Promise.resolve(
      thread.summary.header.forked_from === null ? {} : { tools: [transcriptTool(stores, thread.id)] },
    );
