// Ends what a remote sender has started once their right to it is taken away, which another process may do.
import { pause } from '../../../shared/clock.ts';
import { failedWith } from '../../../shared/errors.ts';
import type { Origin } from '../../workspace/processes/program.ts';
import type { Stores } from '../stores.ts';
import type { Sender } from '../turn/sender.ts';
import type { Turns } from '../turn/turns.ts';

const CHECK_MS = 1000;

export interface RemoteWork extends Origin {
  sender: Sender;
  /** The end of its turn. */
  done: Promise<unknown>;
  isRevoked: () => boolean;
}

/** A file that is damaged, as while it is being edited, takes nothing away. */
function surely(isRevoked: () => boolean): boolean {
  try {
    return isRevoked();
  } catch (error) {
    if (failedWith(error, 'damaged')) return false;
    throw error;
  }
}

/** Resolves once the turn and its programs have ended, by themselves or not. */
export async function stopWhenRevoked(
  { turns, programs, clock }: Stores<'programs' | 'clock'> & { turns: Turns },
  { thread, prompt_seq, sender, done, isRevoked }: RemoteWork,
): Promise<void> {
  const started = () => programs.running(thread).filter(({ origin }) => origin.prompt_seq === prompt_seq);
  const over = new AbortController();
  void done.then(() => Promise.allSettled(started().map(({ ended }) => ended))).then(() => over.abort());
  do await pause(clock, CHECK_MS, over.signal);
  while (!over.signal.aborted && !surely(isRevoked));
  if (over.signal.aborted) return;
  if (turns.running(thread)?.sender === sender) turns.stop(thread);
  await done;
  await Promise.all(started().map((program) => program.stop('user')));
}
