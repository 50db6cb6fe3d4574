// The window's parts by the names a user knows them by, and the steps that most specs take.
import type { Page } from '@playwright/test';
import { expect, type Clew } from '../support/clew.ts';

export function drive(page: Page) {
  const composer = page.getByRole('textbox', { name: 'Message', exact: true });
  const timeline = page.getByRole('region', { name: 'Conversation' });
  const dialog = page.getByRole('dialog');
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const press = (keys: string) => page.keyboard.press(keys.replace('Mod', 'ControlOrMeta'));
  const idle = () => expect(button('Stop')).toBeHidden();

  async function send(text: string) {
    await composer.fill(text);
    await composer.press('Enter');
  }

  return {
    page,
    composer,
    timeline,
    dialog,
    sidebar: page.getByRole('navigation', { name: 'Threads' }),
    toasts: page.getByRole('region', { name: 'Notifications' }),
    approval: page.getByRole('region', { name: 'Approval' }),
    title: page.getByRole('heading', { level: 1 }),
    turn: (number: number) => page.getByRole('article', { name: `Turn ${number}`, exact: true }),
    button,
    press,
    idle,
    send,
    /** Sends a message and waits for its turn to end. */
    async ask(text: string) {
      await send(text);
      await expect(timeline.getByRole('article', { name: /^Turn/ }).last()).toContainText(
        text.replace(/^!/, ''),
      );
      await idle();
    },
    /** Opens a list dialog, types into it and picks the first match. */
    async pick(keys: string, query: string) {
      await press(keys);
      await expect(dialog.getByRole('combobox')).toBeFocused();
      await page.keyboard.type(query);
      await expect(dialog.getByRole('option').first()).toBeVisible();
      await press('Enter');
    },
  };
}

export async function openWindow(clew: Clew, options?: Parameters<Clew['launch']>[0]) {
  const app = await clew.launch(options);
  const ui = drive(app.page);
  await expect(ui.title).toBeVisible();
  return { ...app, ...ui };
}
