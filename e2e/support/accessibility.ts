import { expect, type Page } from '@playwright/test';
import axe from 'axe-core';

/** Runs axe in both themes. With SCREENSHOTS=folder it also saves pictures of the screen. */
export async function expectAccessible(page: Page, screen: string) {
  const folder = process.env.SCREENSHOTS;
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  await page.mouse.move(0, 0);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    // Every rule runs. Describing each element that passed would take longer than the rules do.
    const violations = await page.evaluate(
      async () => (await window.axe.run({ resultTypes: ['violations'] })).violations,
    );
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, `${screen}, ${colorScheme}`).toEqual([]);
    for (const [width, height] of folder
      ? [
          [720, 560],
          [1280, 800],
        ]
      : []) {
      await page.setViewportSize({ width, height });
      await page.screenshot({ path: `${folder}/${screen}-${colorScheme}-${width}.png` });
    }
  }
}
