import { expect, type Page } from '@playwright/test';
import axe from 'axe-core';

/** A theme changes only colours, so the other rules need to run in just one. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];
/** The smallest window, a laptop's and a large screen's. */
const SIZES = [
  [560, 420],
  [1280, 800],
  [2560, 1400],
];

/** Runs axe in both themes. With SCREENSHOTS=folder it also saves pictures of the screen. */
export async function expectAccessible(page: Page, screen: string) {
  const folder = process.env.SCREENSHOTS;
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  await page.mouse.move(0, 0);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    // Describing each element that passed would take longer than the rules do.
    const violations = await page.evaluate(
      async (runOnly) => (await window.axe.run({ runOnly, resultTypes: ['violations'] })).violations,
      colorScheme === 'dark' ? COLOUR_RULES : undefined,
    );
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, `${screen}, ${colorScheme}`).toEqual([]);
    if (folder) await photograph(page, `${folder}/${screen}-${colorScheme}`);
  }
}

async function photograph(page: Page, name: string) {
  const size = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
  for (const [width, height] of SIZES) {
    await page.setViewportSize({ width, height });
    await page.screenshot({ path: `${name}-${width}.png` });
  }
  await page.setViewportSize(size);
}
