import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { attachmentWarnings, previewAttachment } from '../../conversation/attachment-check.ts';
import { forkThread } from '../../conversation/fork/fork.ts';
import { threadHoldsBlob } from '../../conversation/thread-blobs.ts';
import { pdfOf, picture, sidewaysJpeg } from '../../testing/documents.ts';
import { expect, test } from '../../testing/home.ts';
import { startModelServer } from '../../testing/model-server.ts';
import { anthropic } from '../../testing/vendors/anthropic.ts';
import { docxOf } from './testing/office.ts';

const sample = (name) => readFileSync(new URL(`testing/${name}`, import.meta.url));
function attach(world, name, content) {
  if (content !== undefined) world.write({ [name]: content });
  return world.core.media.attachPath({ token: name, path: join(world.project, name) });
}
const sent = (world) => JSON.stringify(world.model.requests.at(-1).messages);
const warnings = async (via, attachments, model = null) =>
  (await attachmentWarnings(via, { agent: 'assistant', model }, attachments)).map(({ message }) => message);

describe('a file', () => {
  test('attached twice is one blob, byte for byte', async ({ world }) => {
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const [first, second] = [await attach(world, 'a.bin', bytes), await attach(world, 'b ünï.bin', bytes)];
    expect(readdirSync(world.core.blobs.folder)).toEqual([first.hash]);
    expect([second.name, world.core.blobs.read(second.hash)]).toEqual(['b ünï.bin', bytes]);
  });

  test('that is a folder is only pointed to', async ({ world }) => {
    world.write({ 'src/a': 'x' });
    await world.say('Look', { attachments: [await attach(world, 'src')] });
    expect(sent(world)).toContain(`the folder ${world.project}/src`);
    expect(readdirSync(world.core.threads.folder)).not.toContain('blobs');
  });

  test('that is gone, endless or too large is refused by name', async ({ world }) => {
    await expect(attach(world, 'gone.txt')).rejects.toThrow(/gone.txt is not there/);
    execFileSync('mkfifo', [join(world.project, 'pipe')]);
    await expect(attach(world, 'pipe')).rejects.toThrow(/pipe is not an ordinary file/);
    world.write({ 'huge.iso': '' });
    truncateSync(join(world.project, 'huge.iso'), 4 * 2 ** 30 + 1);
    await expect(attach(world, 'huge.iso')).rejects.toThrow(/huge.iso is larger than 4 GiB/);
  });

  test('reports progress, and leaves nothing if cancelled', async ({ world }) => {
    world.write({ big: '' });
    truncateSync(join(world.project, 'big'), 2 ** 30);
    world.core.changes.on('attach', ({ percent }) => percent === 1 && world.core.media.cancel('big'));
    await expect(attach(world, 'big')).rejects.toThrow(/aborted/);
    expect(readdirSync(world.core.blobs.folder)).toEqual([]);
  });
});

describe('text', () => {
  const text =
    'Le café est très chaud.\nLa crème est prête pour les invités de la soirée, que nous attendons depuis le matin.\n';

  test('is the same however it was saved, and the original is kept', async ({ world }) => {
    const crlf = text.replaceAll('\n', '\r\n');
    const marked = `\ufeff${crlf}`;
    for (const bytes of [
      Buffer.from(text),
      Buffer.from(marked),
      Buffer.from(marked, 'utf16le'),
      Buffer.from(marked, 'utf16le').swap16(),
      Buffer.from(crlf, 'utf16le'),
      Buffer.from(crlf, 'utf16le').swap16(),
      Buffer.from(crlf, 'latin1'),
      Buffer.from(Uint32Array.from(marked, (character) => character.codePointAt(0)).buffer),
    ]) {
      const file = await attach(world, 'note', bytes);
      expect([world.core.blobs.read(file.text.hash).toString(), world.core.blobs.read(file.hash)]).toEqual([
        text,
        bytes,
      ]);
    }
  });

  test('whose encoding is a guess says so, and can be read in another', async ({ world }) => {
    const textOf = (file) => world.core.blobs.readText(file.text.hash);
    const file = await attach(world, 'a.csv', Buffer.from('Nombre;Ciudad\r\nMuñoz;León\r\n', 'latin1'));
    expect([textOf(file), await warnings(world.core, [file])]).toEqual([
      'Nombre;Ciudad\nMuñoz;León\n',
      ['a.csv does not say its encoding, and is read as windows-1252.'],
    ]);
    const reread = await world.core.media.reread({ file, encoding: 'windows-1250' });
    expect([textOf(reread), await warnings(world.core, [reread])]).toEqual([
      expect.stringContaining('Muńoz'),
      [],
    ]);
    await expect(world.core.media.reread({ file, encoding: 'elvish' })).rejects.toThrow(
      /elvish is not one of/,
    );

    const mail = await attach(world, 'mail.txt', Buffer.from('Re: \x1b$BF|K\\8l\x1b(B\n'));
    expect([textOf(mail), mail.encoding]).toEqual(['Re: 日本語\n', { name: 'iso-2022-jp', guessed: true }]);

    const late = await attach(world, 'late.log', Buffer.from('a\n'.repeat(9 * 2 ** 20) + text, 'latin1'));
    expect(textOf(late).slice(-text.length)).toBe(text);
  });

  test('that is damaged loses only the damage, which is named', async ({ world }) => {
    const bytes = [Buffer.from(text), Buffer.from('é').subarray(0, 1), Buffer.alloc(900), Buffer.from(text)];
    const file = await attach(world, 'a.log', Buffer.concat(bytes));
    expect(world.core.blobs.readText(file.text.hash)).toBe(`${text}\ufffd[900 NUL characters]${text}`);
    expect(await warnings(world.core, [file])).toContain(
      'Left out of a.log: 1 damaged character, shown as \ufffd.',
    );
  });

  test('is converted in a stream when it is large', async ({ world }) => {
    const file = await attach(
      world,
      'log',
      Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n').repeat(90_000)}`, 'utf16le'),
    );
    expect(world.core.blobs.read(file.text.hash).equals(Buffer.from(text.repeat(90_000)))).toBe(true);
  });

  test('comes out of Word and PDF for a model that reads neither', async ({ world }) => {
    const attachments = [
      await attach(world, 'a.docx', docxOf('<w:p><w:r><w:t>The budget is 42 €</w:t></w:r></w:p>')),
      await attach(world, 'b.pdf', pdfOf(['Page words'])),
    ];
    await world.say('Read', { attachments });
    expect(sent(world)).toMatch(/a.docx.*The budget is 42 €.*b.pdf.*Page words/);
  });

  test('that is long is a reference, which only its own thread and its forks can read', async ({ world }) => {
    const file = await attach(world, 'big.log', `${'filler line\n'.repeat(50_000)}the needle\n`);
    expect(await warnings(world.core, [file])).toEqual([
      expect.stringMatching(/big.log is too long to send whole/),
    ]);
    const search = async (options) => {
      world.model.reply({ call: 'read_attachment', input: { id: file.hash, query: 'needle' } });
      const { id } = await world.say(`Find it in ${file.hash}`, { project: null, ...options });
      return [id, world.model.requests.at(-1).messages.at(-1).content];
    };
    const [id, found] = await search({ attachments: [file] });
    expect([found, sent(world).includes('filler')]).toEqual(['50001:the needle', false]);
    expect((await search({ thread: (await forkThread(world.core, id)).thread.id }))[1]).toBe(
      '50001:the needle',
    );

    const [stranger, refusal] = await search({ attachments: [await attach(world, 'own.txt', 'mine')] });
    expect([refusal, await threadHoldsBlob(world.core, stranger, file.hash)]).toEqual([
      expect.stringMatching(/no attachment/),
      false,
    ]);
  });
});

describe('a picture', () => {
  test('is known by content, turned upright and scaled', async ({ world }) => {
    for (const [bytes, media_type, width, height] of [
      [sample('portrait.heic'), 'image/heic', 64, 128],
      [await sidewaysJpeg(3136, 200), 'image/jpeg', 100, 1568],
      [await picture(3136, 90).png(), 'image/png', 1568, 45],
      [await picture(64, 32).webp(), 'image/webp', 64, 32],
      [sample('wide.gif'), 'image/gif', 64, 32],
    ]) {
      expect(await attach(world, 'photo.jpg', bytes)).toMatchObject({ media_type, image: { width, height } });
    }
  });

  test('is named to the model, in tiles if it is tall, exactly as its preview shows', async ({ world }) => {
    const files = [
      await attach(world, 'a.png', await picture(8, 8).png()),
      await attach(world, 'page.png', await picture(40, 3000).png()),
    ];
    await world.say('Look', { attachments: files });
    const parts = world.model.requests.at(-1).messages.at(-1).content.slice(0, -1);
    expect(parts.flatMap(({ text }) => text ?? [])).toEqual([
      '[Image: a.png]\n',
      '[Image: page.png, part 1 of 2 from the top]\n',
      '[Image: page.png, part 2 of 2 from the top]\n',
    ]);
    for (const agent of ['assistant', 'claude-code']) {
      const previews = files.map((file) =>
        previewAttachment(world.core, { agent, model: null }, file, files),
      );
      const pieces = (await Promise.all(previews)).flatMap((preview) => preview.pieces);
      expect(pieces.map(({ text, hash }) => text ?? world.core.blobs.read(hash).toString('base64'))).toEqual(
        parts.map(({ text, image_url }) => text ?? image_url.url.split(',')[1]),
      );
    }
  });

  test('that the model cannot take is said so beforehand, and is not sent', async ({ world }) => {
    const attachments = [await attach(world, 'a.png', await picture(8, 8).png())];
    expect(await warnings(world.core, attachments)).toEqual([]);
    world.connectModel({ images: false });
    expect(await warnings(world.core, attachments)).toEqual([
      expect.stringMatching(/does not take images.*a.png/),
    ]);
    await world.say('Look', { attachments });
    expect(sent(world)).not.toContain('image_url');
  });

  test('that is dropped from the context is sent no more, until attached again', async ({ world }) => {
    const file = await attach(world, 'a.png', await picture(8, 8).png());
    const { id: thread } = await world.say('Look', { attachments: [file] });
    await world.core.threads.annotate(thread, { type: 'attachment_drop', hash: file.hash, name: file.name });
    await world.say('Go on', { thread });
    expect(sent(world)).not.toContain('image_url');
    await world.say('Again', { thread, attachments: [file] });
    expect(sent(world).match(/"type":"image_url"/g)).toHaveLength(1);
  });
});

describe('PDFs', () => {
  const model = 'anthropic/claude-sonnet-4-5';
  const on = (world, { url, key }) => world.reopen({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key });
  const documentsIn = (request) => JSON.stringify(request).match(/"type":"document"/g)?.length ?? 0;

  test('that are encrypted, empty or broken are named, and cost the turn nothing', async ({ world }) => {
    const attachments = [
      await attach(world, 'locked.pdf', pdfOf(['x'], { locked: true })),
      await attach(world, 'empty.pdf', ''),
      await attach(world, 'cut.pdf', pdfOf(['x']).subarray(0, 60)),
    ];
    expect((await warnings(world.core, attachments)).join('\n')).toMatch(
      /locked.pdf: .*password.*\n.*empty.pdf: it is empty.*\n.*cut.pdf: it could not be read/,
    );
    expect((await world.say('Read', { attachments })).status).toBe('completed');
  });

  test('that are scanned go as pictures, and those that cannot go are named', async ({ world }) => {
    const file = await attach(world, 'scan.pdf', pdfOf(['Cover', ...Array(5).fill({ scan: true })]));
    const imagesSent = () => sent(world).match(/"type":"image_url"/g)?.length ?? 0;
    expect(await warnings(world.core, [file])).toEqual([]);
    await world.say('Read', { attachments: [file] });
    expect(imagesSent()).toBe(5);

    world.connectModel({ context_window: 12_000 });
    const [warning] = await warnings(world.core, [file]);
    expect(warning).toMatch(/^Left out of scan.pdf: \d pictures? \(.*page 6\)/);
    world.model.reply({ call: 'read_attachment', input: { id: file.hash, picture: 5 } });
    await world.say('Read', { attachments: [file], project: null });
    expect(sent(world)).toContain('[Image: scan.pdf, page 6]');

    world.connectModel({ images: false });
    const blind = 'Left out of scan.pdf: 5 pictures (page 2, …, page 6).';
    expect(await warnings(world.core, [file])).toEqual([blind]);
    await world.say('Read', { attachments: [file] });
    expect([imagesSent(), sent(world)]).toEqual([0, expect.stringContaining(blind)]);
  });

  test('go as they are where they can, and as text if the provider refuses them', async ({ world }) => {
    await using server = await startModelServer({ vendor: anthropic });
    server.otherwise(() => [{ status: 400, message: 'The PDF specified was not valid' }]);
    await world.say('Read', {
      via: on(world, server),
      model,
      attachments: [await attach(world, 'a.pdf', pdfOf(['Page words']))],
    });
    expect(server.requests.map(documentsIn)).toEqual([1, 0]);
    expect(JSON.stringify(server.requests[1])).toContain('Page words');
  });

  test("that together pass the provider's limit are named, and go as text", async ({ world }) => {
    const attachments = [];
    for (const name of 'abcde')
      attachments.push(await attach(world, `${name}.pdf`, pdfOf(Array(25).fill(`Words of ${name}`))));
    await using server = await startModelServer({ vendor: anthropic });
    const via = on(world, server);
    expect((await warnings(via, attachments, model))[0]).toMatch(
      /a.pdf and the other files are together more/,
    );
    await world.say('Read', { via, model, attachments });
    expect(server.requests.map(documentsIn)).toEqual([0]);
    expect(JSON.stringify(server.requests[0])).toContain('Words of e');
  });
});

test('project files complete by a fuzzy name, without what git ignores', async ({ world }) => {
  world.commit({ '.gitignore': 'out/\n', 'src/thread-store.ts': '', 'README.md': '' });
  world.write({ 'out/thread-store.js': '' });
  expect(await world.core.fileNames.matching(world.project, 'thstore')).toEqual(['src/thread-store.ts']);
  expect(await world.core.fileNames.matching(world.project, '')).toEqual([
    '.gitignore',
    'README.md',
    'src/thread-store.ts',
  ]);
});
