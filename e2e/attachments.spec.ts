import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { docxOf } from '../src/main/store/media/testing/office.ts';
import { pdfOf, picture } from '../src/main/testing/documents.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/clew.ts';
import { dropFiles } from './support/input.ts';
import { openWindow } from './window/drive.ts';

const chips = (scope) => scope.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
const sent = (clew) => JSON.stringify(clew.model.requests.at(-1).messages);

test('dropped files survive a kill, reach the model, and can be viewed, saved back and dropped from the context', async ({
  clew,
}) => {
  clew.connectModel();
  const photo = readFileSync(new URL('../src/main/store/media/testing/portrait.heic', import.meta.url));
  clew.write({
    'photo.jpg': photo,
    'notes.txt': Buffer.from('the notes of Muñoz in León', 'latin1'),
    'src/a.ts': '',
    'locked.pdf': pdfOf(['x'], { locked: true }),
  });
  const first = await openWindow(clew);
  await first.composer.fill('Look at these');
  await dropFiles(
    first.page,
    ['photo.jpg', 'notes.txt', 'src', 'locked.pdf'].map((name) => join(clew.project, name)),
  );
  await expect(first.page.getByRole('button', { name: /^Remove / })).toHaveCount(4);
  await expect(first.page.getByText(/locked.pdf: it is protected by a password/)).toBeVisible();
  await expectAccessible(first.page, 'attachments');
  await first.button(/^notes.txt.*windows-1252, guessed/).click();
  await first.dialog.getByRole('combobox', { name: 'Encoding' }).selectOption('windows-1250');
  await expect(first.dialog).toContainText('Muńoz');
  await first.press('Escape');
  await first.button('Remove locked.pdf').click();
  await expect
    .poll(() => JSON.parse(readFileSync(join(clew.home, 'drafts/.new.json'), 'utf8')).draft.attachments)
    .toHaveLength(3);
  await first.kill();

  const ui = await openWindow(clew);
  await expect(chips(ui.page)).toHaveCount(3);
  await ui.composer.press('Enter');
  await expect(ui.timeline).toContainText('Done.');
  for (const part of ['data:image/jpeg;base64', 'the notes of Muńoz', `${clew.project}/src`])
    expect(sent(clew)).toContain(part);
  await expectAccessible(ui.page, 'attachments-sent');
  const opacity = (canvas) => canvas.getContext('2d').getImageData(9, 9, 1, 1).data[3];
  await expect
    .poll(() =>
      ui
        .button(/^photo.jpg/)
        .locator('canvas')
        .evaluate(opacity),
    )
    .toBe(255);

  await ui.button(/^photo.jpg/).click();
  await expect(ui.dialog.getByRole('img', { name: 'photo.jpg' })).toHaveJSProperty('naturalHeight', 128);
  await ui.press('+');
  await expect
    .poll(async () => (await ui.dialog.getByRole('img', { name: 'photo.jpg' }).boundingBox()).height)
    .toBe(192);
  await expectAccessible(ui.page, 'image-viewer');
  const saved = join(clew.root, 'saved.heic');
  // Stands in for the person at the system's dialog.
  await ui.electron.evaluate(
    ({ dialog }, filePath) => void (dialog.showSaveDialog = async () => ({ canceled: false, filePath })),
    saved,
  );
  await ui.button(/Save original/).click();
  await expect(ui.toasts).toContainText('Saved to');
  expect(readFileSync(saved)).toEqual(photo);
  await ui.press('Escape');

  await ui.button('Drop photo.jpg from the context').click();
  await expect(ui.timeline).toContainText('photo.jpg is no longer sent');
  await ui.ask('And now?');
  expect(sent(clew)).not.toContain('data:image');
});

test('a paste is text if it has any, an attachment if it is a picture or long, and a vanished file costs only itself', async ({
  clew,
}) => {
  clew.connectModel();
  const ui = await openWindow(clew);
  const png = [...(await picture(20, 20).png())];
  async function paste(text: string, withPicture: boolean) {
    await ui.page.evaluate(
      ([text, png]) => {
        const item = {
          ...(text && { 'text/plain': new Blob([text], { type: 'text/plain' }) }),
          ...(png && { 'image/png': new Blob([new Uint8Array(png)], { type: 'image/png' }) }),
        };
        return navigator.clipboard.write([new ClipboardItem(item)]);
      },
      [text, withPicture && png] as const,
    );
    await ui.composer.press('ControlOrMeta+V');
  }

  await ui.composer.click();
  await paste('a\tb', true);
  await expect(ui.composer).toHaveValue('a\tb');
  await paste('', true);
  await expect(chips(ui.page)).toHaveText([/image.png/]);
  await paste(Array.from({ length: 20_000 }, (_, n) => `line ${n}`).join('\n'), false);
  await expect(ui.button('Remove Pasted text.txt')).toBeVisible();

  await dropFiles(ui.page, [join(clew.project, 'vanished.txt')]);
  await expect(ui.toasts).toContainText('vanished.txt is not there');
  await expect(ui.composer).toHaveValue('a\tb');
  await ui.composer.press('Enter');
  await expect(ui.timeline).toContainText('Done.');
  const [, pasted] = (await clew.json(['show', 'last'])).items[0].attachments;
  expect(readFileSync(join(clew.home, 'threads/blobs', pasted.hash), 'utf8')).toMatch(
    /^line 0\n[^]*line 19999$/,
  );
});

test("@ completes the project's files", async ({ clew }) => {
  clew.write({ 'src/thread-store.ts': '', 'src/other.ts': '' });
  const ui = await openWindow(clew, { project: true });
  await ui.composer.pressSequentially('Read @thstore');
  await expect(ui.page.getByRole('option')).toHaveText(['src/thread-store.ts']);
  await expectAccessible(ui.page, 'mentions');
  await ui.press('Enter');
  await ui.page.keyboard.type('now');
  await expect(ui.composer).toHaveValue('Read @src/thread-store.ts now');
});

test('the command line attaches files, and names one that is missing', async ({ clew }) => {
  clew.connectModel();
  clew.write({
    'a.pdf': pdfOf(['Page words']),
    'b.docx': docxOf('<w:p><w:r><w:t>The budget</w:t></w:r></w:p>'),
    'c.txt': Buffer.from('Mu\xa4oz', 'latin1'),
  });
  await clew.json([
    'run',
    '--attach',
    'a.pdf',
    '--attach',
    'b.docx',
    '--attach',
    'c.txt',
    '--encoding',
    'CP850',
    'Read',
  ]);
  expect(sent(clew)).toMatch(/Page words.*The budget.*Muñoz/);
  expect(await clew.cli(['run', '--save', '--attach', 'nope', 'Read'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('nope is not there'),
  });
  expect((await clew.json(['list'])).items).toEqual([]);
});
