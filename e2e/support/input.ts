import type { Page } from '@playwright/test';

/** Drags real files onto the page, as a file manager would. */
export async function dropFiles(page: Page, files: string[]) {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await browser.send('Input.dispatchDragEvent', { type, x: 400, y: 150, data });
  }
  await browser.detach();
}
