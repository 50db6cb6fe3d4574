import { existsSync, readFileSync, rmSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { filesHolding, writeFiles } from '../../src/main/testing/sandbox.ts';
import { expectAccessible } from '../support/accessibility.ts';
import { expect, gate, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

const numbered = (changed: number[] = []) =>
  Array.from(
    { length: 200 },
    (_, at) => `const value${at + 1} = ${changed.includes(at + 1) ? 'changed' : 0};\n`,
  ).join('');

async function openReview(clew, options?) {
  const ui = await openWindow(clew, options);
  const pane = ui.page.getByRole('region', { name: 'Side pane' });
  const diff = pane.getByRole('group', { name: 'Changes', exact: true });
  return {
    ...ui,
    pane,
    diff,
    line: (text: string) => diff.locator('[data-kind]', { hasText: text }),
    async keys(keys: string) {
      for (const key of keys.split(' ')) await ui.press(key);
    },
  };
}

test('a turn is reviewed by keyboard: revert, undo, open, and a commit that a hook first refuses', async ({
  clew,
}) => {
  clew.commit({ 'a.ts': numbered(), 'b.txt': 'old\n' });
  clew.git('config', 'user.name', 'Test');
  clew.git('config', 'user.email', 'test@example.invalid');
  const opened = join(clew.root, 'opened');
  writeFiles(clew.root, {
    'next.ts': numbered([10, 40, 70]),
    'editor.cjs': `require('fs').writeFileSync(${JSON.stringify(opened)}, process.argv[2])`,
  });
  const editor = [process.execPath, join(clew.root, 'editor.cjs'), '{file}:{line}'].map((word) =>
    JSON.stringify(word),
  );
  const ui = await openReview(clew, { project: true });
  await ui.page.evaluate(
    (command) => window.clew.call('openWith.set', { editor: command }),
    editor.join(' '),
  );
  await ui.ask('!cp ../next.ts a.ts; echo new > b.txt');

  await ui.timeline.getByRole('button', { name: /a\.ts/ }).press('Enter');
  await expect(ui.diff).toBeFocused();
  await expect(ui.pane.getByRole('radio', { name: 'This turn' })).toBeChecked();
  await expect(ui.line('value10 = changed').locator('mark')).toHaveText('changed');
  await expect(ui.line('value10 = changed').locator('code span').first()).toHaveText('const');

  await test.step('a second press reverts nothing, whether or not the first has been drawn', async () => {
    await ui.keys('n Mod+Backspace Mod+Backspace');
    await expect(ui.pane.getByRole('button', { name: 'Undo' })).toBeVisible();
    await expect(ui.line('value10 = changed')).toBeHidden();
    await ui.keys('Mod+Backspace Mod+Z');
    await expect(ui.line('value10 = changed')).toBeVisible();
    await expect(ui.pane.getByRole('button', { name: 'Undo' })).toBeHidden();
    expect(clew.read('a.ts')).toBe(numbered([10, 40, 70]));

    await ui.button('Revert hunk').first().hover();
    for (const clickCount of [1, 2]) {
      await ui.page.mouse.down({ clickCount });
      await ui.page.mouse.up({ clickCount });
      await expect(ui.line('value10 = changed')).toBeHidden();
      await expect(ui.pane.getByRole('button', { name: 'Undo' })).toBeVisible();
    }
  });

  await test.step('the conversation undoes and redoes it too', async () => {
    await ui.timeline.getByRole('button', { name: 'Undo' }).last().click();
    await expect(ui.line('value10 = changed')).toBeVisible();
    await expect(ui.pane.getByRole('button', { name: 'Undo' })).toBeHidden();
    await ui.timeline.getByRole('button', { name: 'Redo' }).last().click();
    await expect(ui.line('value10 = changed')).toBeHidden();
  });

  await ui.diff.focus();
  await ui.keys('Home n e o');
  await expect(ui.line('value20 =')).toBeVisible();
  await expect
    .poll(() => existsSync(opened) && readFileSync(opened, 'utf8'))
    .toBe(`${join(clew.project, 'a.ts')}:40`);
  expect(clew.read('a.ts')).toBe(numbered([40, 70]));

  const hook = join(clew.project, '.git/hooks/pre-commit');
  clew.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho "Lint failed" >&2; exit 1\n' });
  await chmod(hook, 0o755);
  await ui.keys('x Shift+C');
  const message = ui.pane.getByRole('textbox', { name: 'Commit message' });
  await expect(message).toBeFocused();
  await ui.page.keyboard.type('Change one value');
  await ui.keys('Mod+Enter');
  await expect(ui.pane.getByRole('alert')).toContainText('Lint failed');
  await expect(message).toHaveValue('Change one value');
  await expectAccessible(ui.page, 'review');
  rmSync(hook);
  await ui.keys('Mod+Enter');
  await expect(ui.pane).toContainText(/Committed \w+ to main/);
  expect([clew.git('show', 'HEAD:a.ts'), clew.git('show', 'HEAD:b.txt')]).toEqual([numbered([40]), 'old\n']);

  await ui.keys('3');
  await expect(ui.line('value70 = changed')).toBeVisible();
  await expect(ui.line('value40 = changed')).toBeHidden();
  await ui.keys('v');
  await expect(ui.line('value70 = changed')).toBeHidden();
  clew.write({ 'a.ts': numbered([40, 71]) });
  await expect(ui.line('value71 = changed')).toBeVisible();
  await expect(ui.diff.getByLabel('Viewed').first()).not.toBeChecked();
});

test('a comment outlasts the agent’s edits and a crash, and a narrow window still shows an approval', async ({
  clew,
}) => {
  clew.commit({ 'a.ts': numbered() });
  clew.connectModel();
  const changed = Array.from({ length: 20 }, (_, at) => at * 10 + 5);
  const write = (path, content) => ({ call: 'write', input: { path, content } });
  const [typing, narrowed] = [gate(), gate()];
  clew.model.reply({ call: 'read', input: { path: 'a.ts' } });
  clew.model.reply(write('a.ts', numbered(changed)));
  clew.model.reply(typing, write('a.ts', '// one\n// two\n' + numbered(changed)));
  clew.model.reply(narrowed, 'See a.ts:7, not b.ts:7.');
  let ui = await openReview(clew, { project: true });
  await ui.send('Change the values');
  await expect(ui.approval).toBeVisible();
  await ui.keys('Mod+Shift+Y Mod+Shift+G');
  await expect(ui.line('value5 = changed')).toBeVisible();

  await ui.keys('n n n n n n n n j j j j Shift+J c');
  await ui.page.keyboard.type('Keep the');
  const placeOfLine = async () => (await ui.line('value75 = changed').boundingBox())?.y;
  const place = await placeOfLine();
  expect(place).toBeGreaterThan(0);
  typing.open();
  await expect(ui.approval).toContainText('// two');
  await ui.keys('Mod+Shift+Y');
  await expect(ui.diff).toContainText('Comment on line 77');
  await ui.page.keyboard.type(' zero');
  await expect.poll(placeOfLine).toBe(place);
  narrowed.open();
  await expect(ui.timeline.getByRole('link')).toHaveText(['a.ts:7']);

  const divider = ui.page.getByRole('separator', { name: 'Width of the conversation' });
  await divider.press('Home');
  const { x } = await divider.boundingBox();
  await expect.poll(() => filesHolding(clew.home, 'Keep the zero')).toHaveLength(1);
  await expect.poll(() => filesHolding(clew.home, '380')).toContain(join(clew.home, 'window.json'));
  await ui.kill();

  ui = await openReview(clew);
  await expect(ui.line('// one')).toBeVisible();
  expect(
    await ui.page.getByRole('separator', { name: 'Width of the conversation' }).boundingBox(),
  ).toMatchObject({ x });
  await ui.composer.fill('A draft');
  await ui.page.setViewportSize({ width: 560, height: 420 });
  await ui.keys('Mod+Shift+G');
  await expect(ui.composer).toBeHidden();
  clew.model.reply(write('c.ts', 'zero\n'));
  await ui.button('Send 1 comment').click();
  await expect(ui.approval).toContainText('c.ts');
  await expect(ui.diff).toBeVisible();
  await expectAccessible(ui.page, 'review-narrow');
  await ui.keys('Mod+L');
  await expect(ui.composer).toHaveValue('A draft');
  await expect(ui.turn(2)).toContainText(
    /a\.ts, line 77:.*-const value75 = 0;\n\+const value75 = changed;.*Keep the zero/s,
  );
});
