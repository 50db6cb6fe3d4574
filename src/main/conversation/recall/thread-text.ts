import { ClewError } from '../../../shared/errors.ts';
import { TRANSCRIPT_TOOL } from '../../../shared/lookup-tools.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../../store/threads/thread-reader.ts';
import { messageText } from '../fork/transcript-format.ts';

/** The visible messages from one on, uncut. Look-ups in it are left out, or every search would find itself. */
export function threadText(thread: ThreadReader, blobs: BlobStore, fromSeq?: number): () => Iterable<string> {
  if (fromSeq !== undefined && !thread.isVisible(fromSeq))
    throw new ClewError('not_found', `The thread shows no message ${fromSeq}.`);
  return function* () {
    for (const entry of thread.after((fromSeq ?? 1) - 1, MESSAGE_KINDS)) {
      if (entry.type !== 'message' || (entry.role === 'tool' && entry.name === TRANSCRIPT_TOOL)) continue;
      if (entry.role === 'assistant')
        entry.tool_calls = entry.tool_calls?.filter(({ name }) => name !== TRANSCRIPT_TOOL);
      yield `[message ${entry.seq}] `;
      yield* messageText(blobs, entry);
    }
  };
}
