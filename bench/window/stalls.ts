import { setTimeout as sleep } from 'node:timers/promises';
import type { RunningApp } from './running-app.ts';

/** The longest that the main process took to answer an empty question while the work ran. */
export async function longestStall(app: RunningApp, work: () => Promise<unknown>): Promise<number> {
  const main = await app.debugger();
  const state = { working: true };
  const done = work().finally(() => (state.working = false));
  let longest = 0;
  while (state.working) {
    const asked = performance.now();
    await main.send('Browser.getVersion');
    longest = Math.max(longest, performance.now() - asked);
    await sleep(2);
  }
  await Promise.all([done, main.detach()]);
  return longest;
}
