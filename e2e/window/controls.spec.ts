import { join } from 'node:path';
import { expectAccessible } from '../support/accessibility.ts';
import { expect, test } from '../support/clew.ts';
import { dropFiles } from '../support/input.ts';
import { openWindow } from './drive.ts';

test('in the smallest window every answer is in reach, a press acts once, and forms keep their text', async ({
  clew,
}) => {
  clew.connectModel();
  const names = Array.from({ length: 30 }, (_, index) => `data-${index}.bin`);
  clew.commit({
    'keep.txt': 'mine',
    ...Object.fromEntries(names.map((name) => [name, `\0\x01\x02${name}\0\0`])),
  });
  clew.model.reply(
    {
      call: 'write',
      input: { path: `${'a-long-folder-name/'.repeat(12)}a.txt`, content: 'line\n'.repeat(50) },
    },
    { call: 'shell', input: { command: 'touch one' } },
    { call: 'shell', input: { command: 'rm keep.txt' } },
  );
  const ui = await openWindow(clew, { project: true });
  const { page, dialog } = ui;
  await page.setViewportSize({ width: 560, height: 420 });
  await ui.send('go');
  await expect(ui.approval).toContainText('a.txt');
  await dropFiles(
    page,
    names.map((name) => join(clew.project, name)),
  );
  await expect(ui.button(`Remove ${names.at(-1)}`)).toBeAttached();
  const allow = ui.button(/^Allow once/);
  for (const control of [allow, ui.button('Deny'), ui.composer, ui.button('Stop')])
    await expect(control).toBeInViewport({ ratio: 0.95 });
  await expectAccessible(page, 'crowded');

  await allow.click();
  await expect(ui.approval).toContainText('touch one');
  await allow.click();
  await expect(ui.approval).toContainText('rm keep.txt');
  // The second half of a double click, as late as it can come.
  await allow.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await ui.button('Deny').click();
  await ui.idle();
  expect(clew.read('keep.txt')).toBe('mine');

  const conversation = () => ui.timeline.evaluate(({ scrollTop }) => scrollTop);
  await expect.poll(conversation).toBeGreaterThan(0);
  const atEnd = await conversation();
  await ui.press('PageUp');
  await expect.poll(conversation).toBeLessThan(atEnd);

  await ui.press('Mod+,');
  await dialog.getByRole('tab', { name: 'API' }).click();
  const [access, folder] = [ui.button('Access of operator'), dialog.getByLabel('Project to read and search')];
  await access.press('Enter');
  await folder.fill(join(clew.project, 'missing'));
  await ui.press('Enter');
  await expect(dialog.getByRole('alert')).toHaveText('Project to read and search: There is no such folder.');
  await ui.press('Escape');
  await expect(folder).toBeHidden();
  await expect(access).toBeFocused();
  await ui.press('Enter');
  await expect(folder).toHaveValue(/missing$/);
});
