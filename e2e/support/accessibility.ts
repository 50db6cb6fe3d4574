import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Runs axe in both themes. With SCREENSHOTS=folder it also saves pictures of the screen. */
export async function expectAccessible(page: Page, screen: string) {
  const folder = process.env.SCREENSHOTS;
  await page.mouse.move(0, 0);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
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
