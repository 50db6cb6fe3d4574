import type { RunningApp } from './running-app.ts';

/** The longest that the main process took to answer an empty call while the work ran. */
export async function longestStall({ page }: RunningApp, work: () => Promise<unknown>): Promise<number> {
  await page.evaluate(`probe.asking = true, probe.longest = (async () => {
    let longest = 0;
    while (probe.asking) {
      const asked = performance.now();
      await clew.call('turns.stop', { id: 'none' });
      longest = Math.max(longest, performance.now() - asked);
      await new Promise((resolve) => setTimeout(resolve, 4));
    }
    return longest;
  })(), undefined`);
  await work();
  return page.evaluate<number>('probe.asking = false, probe.longest');
}
