// Walks through every screen in both themes. With SCREENSHOTS=folder it also saves a picture of each.
import { prompt, reply, writeThread } from '../../src/main/testing/write-thread.ts';
import { expectAccessible } from '../support/accessibility.ts';
import { expect, gate, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

const SOURCE = `export async function retry<T>(task: () => Promise<T>, tries = 5) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await task();
    } catch (error) {
      if (attempt === tries) throw error;
      await sleep(100);
    }
  }
}
`;
const ANSWER = `Every client waited a fixed **100 ms**, so they all came back at once. \`retry\` now backs off, with jitter:

\`\`\`ts
// Up to 0.2, 0.4, 0.8 and 1.6 seconds
await sleep(Math.random() * 100 * 2 ** attempt);
\`\`\``;
const RICH = `## Options\n\n| Policy | Worst wait |\n|---|--:|\n| Fixed | 0.4 s |\n| Backoff | 3 s |\n\n1. Cap the delay\n2. Honour [Retry-After](https://example.com)\n\n- [x] Jitter\n- [ ] Budget\n\n> Retry only what is idempotent.`;
const EARLIER = [
  'Speed up the CSV import',
  'Why does the login test flake?',
  'Move sessions to Postgres',
  'Draft the 2.4 release notes',
  'Explain the billing webhooks',
];

type Window = Awaited<ReturnType<typeof openWindow>>;

async function checkDialog(ui: Window, command: string, ready: string) {
  await ui.pick('Mod+K', command);
  await expect(ui.dialog).toContainText(ready);
  await expectAccessible(ui.page, command.replaceAll(' ', '-'));
  await ui.press('Escape');
}

test('the first run has no accessibility violation', async ({ clew }) => {
  const ui = await openWindow(clew);
  await ui.send('Hello');
  await expect(ui.page.getByText('Your message is kept.')).toBeVisible();
  await expectAccessible(ui.page, 'welcome');
  await ui.pick('Mod+K', 'connect');
  await ui.button('Set up Anthropic').click();
  await expectAccessible(ui.page, 'connect');
  await checkDialog(ui, 'settings', 'Quick thread and tray');
  await checkDialog(ui, 'choose project', 'No project');
});

test('a working thread and its dialogs have no accessibility violation', async ({ clew }) => {
  clew.connectModel({ context_window: 200_000 });
  clew.commit({ 'src/retry.ts': SOURCE, 'README.md': 'Uploads\n' });
  EARLIER.forEach((title, index) =>
    writeThread(
      clew.home,
      `earlier-${index}`,
      [prompt(title), reply('Done.')],
      {},
      new Date(Date.now() - index * 5e7).toISOString(),
    ),
  );
  const edit = {
    path: 'src/retry.ts',
    old_text: 'sleep(100)',
    new_text: 'sleep(Math.random() * 100 * 2 ** attempt)',
  };
  clew.model.reply(
    { reasoning: 'Look at the retry loop first.' },
    { call: 'grep', input: { pattern: 'retry' } },
    { call: 'read', input: { path: edit.path } },
  );
  clew.model.reply({ call: 'edit', input: edit });
  clew.model.reply({ call: 'shell', input: { command: 'git diff --check && node --version' } });
  clew.model.reply(ANSWER, { inputTokens: 18_400 });
  const ui = await openWindow(clew, { project: true });
  await ui.send('Uploads hammer the server after an outage. Find out why, and fix it.');
  await expect(ui.approval).toContainText('Math.random');
  await expectAccessible(ui.page, 'approve-edit');
  await ui.press('Mod+Shift+Y');
  await expect(ui.approval).toContainText('git diff');
  await expectAccessible(ui.page, 'approve-command');
  await ui.press('Mod+Shift+Y');
  await ui.idle();
  await ui.button(/^Read 1 file, edited 1, ran 1 command, searched once/).press('Enter');
  await ui.timeline.getByRole('button', { name: /^Edit src/ }).press('Enter');
  await expect(ui.timeline.getByRole('group', { name: 'Diff' })).toBeVisible();
  await expect(ui.timeline.locator('pre span').first()).toBeAttached();
  await ui.press('Alt+End');
  await ui.composer.focus();
  await expectAccessible(ui.page, 'thread');

  clew.model.reply(RICH, gate());
  await ui.send('What else could we do?');
  await expect(ui.timeline).toContainText('idempotent');
  await ui.send('Keep it short');
  await expect(ui.button('Edit queued message')).toBeVisible();
  await expectAccessible(ui.page, 'streaming');
  await ui.press('Mod+.');
  await expect(ui.composer).toHaveValue('Keep it short');
  await ui.ask('!git status --short; exit 3');
  clew.model.reply({ status: 401, message: 'Incorrect API key provided' });
  await ui.ask('Carry on');
  await expectAccessible(ui.page, 'failure');

  clew.write({ 'README.md': 'Uploads, with retries\n' });
  await ui.press('Mod+Shift+R');
  await ui.dialog.getByRole('listbox').press('End');
  await ui.dialog.getByRole('button', { name: /Keep README.md/ }).click();
  await expect(ui.dialog.getByRole('group', { name: 'Diff' })).toHaveCount(2);
  await expectAccessible(ui.page, 'rewind');
  await ui.dialog.getByRole('listbox').press('k');
  await ui.dialog.getByRole('button', { name: 'Rewind', exact: true }).click();
  await expect(ui.toasts).toContainText('Rewound');
  await expectAccessible(ui.page, 'rewound');

  await checkDialog(ui, 'go to thread', EARLIER[0]);
  await checkDialog(ui, 'choose model', 'other-model');
  await checkDialog(ui, 'choose permission', 'Allow all');
  await checkDialog(ui, 'delete', 'for good');
  await ui.press('Mod+Shift+N');
  await expect(ui.timeline).toContainText('Forked from');
  await expectAccessible(ui.page, 'fork');
  await ui.press('Mod+K');
  await expectAccessible(ui.page, 'palette');
});
