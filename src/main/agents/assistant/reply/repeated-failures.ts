// Notices a model that keeps making a call that fails, which would otherwise never end.
import type { ToolStatus } from '../../../../shared/log/content.ts';
import type { PendingCall } from './tool-calls.ts';

export const WARN_AFTER = 3;
export const STOP_AFTER = 5;

export class RepeatedFailures {
  readonly #counts = new Map<string, number>();

  /** Counts the calls of one reply, and gives the one that has now failed in the most replies. */
  count(calls: PendingCall[], statuses: ToolStatus[]): { name: string; times: number } | undefined {
    // After a change, such as a fix to a failing test, the same call may well go differently.
    if (calls.some(({ readOnly }, index) => !readOnly && statuses[index] === 'ok')) this.#counts.clear();
    const failed = new Map(
      calls
        .filter((_call, index) => statuses[index] !== 'ok')
        .map(({ stored: { name, input, full_input } }) => [
          JSON.stringify([name, full_input ?? input]),
          name,
        ]),
    );
    const counted = [...failed].map(([call, name]) => {
      const times = (this.#counts.get(call) ?? 0) + 1;
      this.#counts.set(call, times);
      return { name, times };
    });
    return counted.toSorted((a, b) => b.times - a.times)[0];
  }
}
