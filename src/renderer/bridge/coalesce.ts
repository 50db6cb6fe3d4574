import { Serial } from '../../shared/serial.ts';

/** However often the result is called, at most one run of the task waits behind the one under way. */
export function coalesce(task: () => Promise<void>, serial = new Serial()): () => Promise<void> {
  let waiting: Promise<void> | null = null;
  return () =>
    (waiting ??= serial.run(() => {
      waiting = null;
      return task();
    }));
}
