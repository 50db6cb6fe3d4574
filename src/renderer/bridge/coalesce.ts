import { Serial } from '../../shared/serial.ts';

/** However often the result is called, at most one run of the task waits behind the one under way. */
export function coalesce<T>(task: () => Promise<T>, serial = new Serial()): () => Promise<T> {
  let waiting: Promise<T> | null = null;
  return () =>
    (waiting ??= serial.run(() => {
      waiting = null;
      return task();
    }));
}
