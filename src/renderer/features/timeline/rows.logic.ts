import type { Checkpoint, ContextTrim } from '../../../shared/log/events.ts';
import type { Entry } from '../../../shared/thread.ts';
import { bytes } from '../../ui/format.logic.ts';

/** Each checkpoint, by the `seq` of the prompt it came before. */
export const checkpointsOf = (entries: Entry[]): Map<number, Checkpoint> =>
  new Map(entries.flatMap((entry) => (entry.type === 'checkpoint' ? [[entry.prompt_seq, entry]] : [])));

/** The `seq` of the unfinished turn's end that Retry applies to, if nothing has been said since. */
export function retryableSeq(entries: Entry[]): number | undefined {
  const last = entries.findLast(
    ({ type }) => type === 'message' || type === 'turn_end' || type === 'turn_retry',
  );
  return last?.type === 'turn_end' && last.status !== 'completed' ? last.seq : undefined;
}

/** The agent of the last turn that begins among the entries. */
export const lastAgent = (entries: Entry[]): string =>
  entries.findLast((entry) => entry.type === 'message' && entry.role === 'user')?.agent ?? 'assistant';

export function describeTrim({ model, messages_before, output_before, message_bytes }: ContextTrim): string {
  const omitted = [
    messages_before > 1 && 'the oldest messages',
    output_before > Math.max(1, messages_before) && 'older tool output and attachments',
    message_bytes !== undefined && `anything past ${bytes(message_bytes)} in one message`,
  ].filter(Boolean);
  return `To fit ${model}, requests now leave out ${omitted.join(', and ') || 'older content'}. The thread keeps it all.`;
}
