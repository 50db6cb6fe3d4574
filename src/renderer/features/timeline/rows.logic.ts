import type { Checkpoint } from '../../../shared/log/events.ts';
import type { Entry } from '../../../shared/thread.ts';

/** By the `seq` of a prompt, the checkpoint of its attempt that was least protected. */
export function checkpointsOf(entries: Entry[]): Map<number, Checkpoint> {
  const gaps = ({ commit, partial }: Checkpoint) => (commit === null ? 2 : partial ? 1 : 0);
  const checkpoints = entries
    .filter((entry) => entry.type === 'checkpoint')
    .sort((a, b) => gaps(a) - gaps(b));
  return new Map(checkpoints.map((checkpoint) => [checkpoint.prompt_seq, checkpoint]));
}

export const isStep = (entry: Entry): boolean =>
  entry.type === 'message' && entry.role === 'tool' && entry.step !== undefined;

/** `kept` are prompts. The oldest checkpoints go first, so a step is kept if any earlier prompt is. */
export function rewindableIn(kept: Set<number>): (entry: Entry) => boolean {
  const oldest = kept.values().reduce((least, seq) => Math.min(least, seq), Infinity);
  return (entry) => (isStep(entry) ? oldest < entry.seq : kept.has(entry.seq));
}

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
