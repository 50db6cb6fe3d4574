import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { startModelServer } from '../../src/main/testing/model-server.ts';
import { writeFiles } from '../../src/main/testing/sandbox.ts';
import { expect, ROOT, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

test('with no model, ! works and a message waits for a tested connection', async ({ clew }) => {
  const ui = await openWindow(clew, { project: true });
  await ui.ask('!echo from-the-shell');
  await expect(ui.timeline.getByRole('group', { name: 'Output' })).toHaveText('from-the-shell');

  await ui.send('hello there');
  await expect(ui.page.getByText('Your message is kept.')).toBeVisible();
  await expect(ui.composer).toHaveValue('hello there');

  await ui.button('Connect a model').click();
  await ui.button('Set up Custom endpoint').click();
  await ui.dialog.getByLabel('Name').fill('lab');
  await ui.dialog.getByLabel('Address').fill(clew.model.url);
  await ui.dialog.getByLabel('API key').fill('wrong');
  await ui.press('Enter');
  await expect(ui.dialog.getByRole('alert')).toContainText(/key/i);
  await ui.dialog.getByLabel('API key').fill(clew.model.key);
  await ui.press('Enter');
  await expect(ui.dialog).toBeHidden();

  await expect(ui.composer).toBeFocused();
  await ui.press('Enter');
  await expect(ui.timeline).toContainText('Done.');
  await ui.pick('Mod+Shift+M', 'lab/unlisted');
  await ui.ask('again');
  expect(clew.model.requests.at(-1).model).toBe('unlisted');
});

test('a message goes to the model shown or nowhere, and no endpoint is lost unasked', async ({ clew }) => {
  await using laptop = await startModelServer();
  // Ollama is the default only while it answers, so the core's own default moves on when it stops.
  writeFiles(clew.home, {
    'settings.json': JSON.stringify({ endpoints: { cloud: { base_url: clew.model.url } } }),
  });
  const ui = await openWindow(clew, { env: { OLLAMA_HOST: laptop.origin } });
  await expect(ui.button('Model: ollama/test-model')).toBeVisible();
  await laptop.close();
  await ui.send('Private');
  await expect(ui.timeline).toContainText('Ollama cannot be reached');
  expect(clew.model.requests).toEqual([]);

  await ui.pick('Mod+K', 'connect');
  await ui.button('Set up Custom endpoint').click();
  await ui.dialog.getByLabel('Name').fill('cloud');
  await ui.dialog.getByLabel('Address').fill(clew.model.url);
  await ui.press('Enter');
  await expect(ui.dialog.getByRole('alert')).toContainText('The name cloud is in use');

  await ui.button('Remove cloud').click();
  await expect(ui.dialog).toContainText('Clew will forget the address of cloud');
  expect(readFileSync(join(clew.home, 'settings.json'), 'utf8')).toContain('cloud');
  await ui.dialog.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(ui.button('Change cloud')).toBeHidden();
});

test('damaged settings are reported and left alone; once mended, a key in the environment is found', async ({
  clew,
}) => {
  writeFiles(clew.home, { 'settings.json': '{ "theme": ' });
  const ui = await openWindow(clew, {
    env: { OPENAI_API_KEY: clew.model.key, OPENAI_BASE_URL: clew.model.url },
  });

  await expect(ui.page.getByText('Settings cannot be read.')).toBeVisible();
  await ui.press('Mod+,');
  await ui.dialog.getByRole('radio', { name: 'Dark' }).click();
  await expect(ui.dialog.getByRole('alert')).toBeVisible();
  expect(readFileSync(join(clew.home, 'settings.json'), 'utf8')).toBe('{ "theme": ');

  await ui.press('Escape');
  writeFiles(clew.home, { 'settings.json': '{}' });
  await ui.page.evaluate(() => dispatchEvent(new Event('focus')));
  await expect(ui.page.getByText('key from OPENAI_API_KEY')).toBeVisible();
  await ui.press('Mod+,');
  await ui.dialog.getByRole('radio', { name: 'Dark' }).click();
  await expect
    .poll(() => ui.page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches))
    .toBe(true);
});

test('a project folder that was renamed can be relinked', async ({ clew }) => {
  const ui = await openWindow(clew, { project: true });
  await ui.ask('!echo one');
  const moved = join(clew.root, 'moved');
  renameSync(clew.project, moved);
  await ui.page.reload();
  await ui.electron.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
  }, moved);
  await ui.button('Relink…').click();
  await expect(ui.button('Project: moved')).toBeVisible();
  await ui.ask('!pwd');
  await expect(ui.timeline).toContainText(moved);
});

test('the first frame waits for one script of modest size, without zod', () => {
  const read = (path) => readFileSync(join(ROOT, 'out/renderer', path), 'utf8');
  const scripts = Array.from(read('index.html').matchAll(/"([^"]+\.js)"/g), ([, path]) => path);
  // The bundler keeps its few helpers apart, for the chunks that load later. The page fetches both at once.
  expect(scripts.filter((path) => !path.includes('rolldown-runtime'))).toHaveLength(1);
  const code = scripts.map(read).join('');
  expect(code).not.toContain('ZodError');
  expect(code.length).toBeLessThan(480_000);
});
