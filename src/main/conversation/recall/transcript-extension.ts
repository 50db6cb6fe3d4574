// The tool by which an agent reaches all of its own thread, whatever its requests leave out.
import { TRANSCRIPT_TOOL } from '../../../shared/lookup-tools.ts';
import { defineTool, internalPlan, type Extension } from '../../agents/tools/tool.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { lookUpIn, MessageLookup } from '../../agents/tools/look-up.ts';
import { threadText } from './thread-text.ts';

const transcriptTool = (thread: ThreadReader, blobs: BlobStore) =>
  defineTool({
    name: TRANSCRIPT_TOOL,
    description:
      'Search or read the full transcript of this thread, with the messages and tool output that are no longer in your context.',
    input: MessageLookup,
    target: ({ query, message, offset = 1 }) => query ?? (message ? `message ${message}` : `line ${offset}`),
    readOnly: true,
    plan: ({ message, ...lookup }) =>
      internalPlan(async (control) => ({
        output: await lookUpIn(threadText(thread, blobs, message), lookup, control),
      })),
  });

/** Offered from the first turn, since a change of tools voids the provider's cache and the model's reasoning. */
export const transcriptExtension =
  (blobs: BlobStore): Extension<'thread'> =>
  ({ thread }) =>
    Promise.resolve({ tools: [transcriptTool(thread, blobs)] });
