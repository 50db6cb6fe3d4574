import type { Page } from '@playwright/test';

/** Drags real files in from the edge, and lets go the moment that they are over another element. */
export async function dropFiles(page: Page, files: string[]) {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  await browser.send('Input.dispatchDragEvent', { type: 'dragEnter', x: 2, y: 2, data });
  await browser.send('Input.dispatchDragEvent', { type: 'dragOver', x: 2, y: 2, data });
  await browser.send('Input.dispatchDragEvent', { type: 'drop', x: 400, y: 150, data });
  await browser.detach();
}
