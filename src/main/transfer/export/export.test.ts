import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { describe } from 'vitest';
import { forkThread } from '../../conversation/fork/fork.ts';
import { eraseRewound } from '../../conversation/rewind/erase.ts';
import { rewindThread } from '../../conversation/rewind/rewind.ts';
import { attachBytes } from '../../store/media/attach.ts';
import { expect, test, type World } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { logText, prompt, reply, turns, writeThread } from '../../testing/write-thread.ts';
import { PICTURE, snapshot, threadsOf, writeZip } from '../testing/histories.ts';
import { currentSecrets } from '../../conversation/thread-secrets.ts';

async function exported(world: World, id: string, format, home = world.core) {
  const path = join(world.root, `${id}.${format}`);
  await home.transfer.export(id, format, path, await currentSecrets(home, id));
  return path;
}
const exportedText = async (...args: Parameters<typeof exported>) =>
  readFileSync(await exported(...args), 'utf8');
const rewind = (world: World, id: string, turn: number) =>
  rewindThread(world.core, id, { turn, scope: 'chat', keep: [] });

const HOSTILE = [
  '<script>alert(1)</script>',
  'Inline <img src="https://evil.example/a.png" onerror="alert(1)"> and <kbd><img src=x onerror=alert(1)//',
  '![a](https://evil.example/b.png)',
  '![b][ref]',
  '[ref]: https://evil.example/c.png',
  '[run](javascript:alert(1)) [run](&#106;avascript:alert(1))',
  '| a |\n|---|\n| <iframe src="https://evil.example"> |',
  '</pre></details><style>@import "https://evil.example";</style>',
  '```"><img src=x>\nleft open',
];
const HARMLESS_TAGS = /^(h[12]|p|pre|code|strong|blockquote|a href="https:[^"]*"( rel="noreferrer")?)$/;
const tagsIn = (html: string) => Array.from(html.matchAll(/<([a-z][^>]*)>/gi), ([, tag]) => tag);

describe.for(['md', 'html'])('%s', (format) => {
  test('has no escape codes of stored output, even one that is split between two reads', async ({
    world,
  }) => {
    const full = await world.core.blobs.put(
      Buffer.from(`${'.'.repeat(256 * 1024 - 3)}\x1b[31mred\x1b[0m end`),
    );
    const command = { status: 'ok', exit_code: 0, duration_ms: 1 };
    writeThread(world.home, 'old', [prompt('make'), { ...reply('preview'), full, command }]);
    expect(await exportedText(world, 'old', format)).toContain('...red end');
  });

  test('holds the visible thread, with long output whole', async ({ world }) => {
    const output = `${'é'.repeat(200_000)}\n\`\`\`\`\nThe last line`;
    const full = await world.core.blobs.put(Buffer.from(output));
    const call = { id: 'c', name: 'shell', target: 'make', input: { command: 'make' } };
    const result = {
      ...reply('preview'),
      role: 'tool',
      call_id: 'c',
      name: 'shell',
      target: 'make',
      status: 'error',
      duration_ms: 1,
      full,
    };
    const picture = await attachBytes(world.core.blobs, { name: 'plan.png', bytes: PICTURE });
    writeThread(world.home, 't', [
      prompt('Build it', { attachments: [picture] }),
      reply('A **bold** try', { tool_calls: [call], reasoning: [{ text: 'Hm' }] }),
      result,
      prompt('Taken back'),
    ]);
    await rewind(world, 't', 2);

    const text = await exportedText(world, 't', format);
    const particular =
      format === 'md'
        ? ['A **bold** try', `\`\`\`\`\`\n${output}\n\`\`\`\`\`\n`]
        : ['<strong>bold</strong>', 'src="data:image/png;base64,'];
    for (const piece of [
      'Build it',
      'plan.png',
      'Hm',
      'Result of shell make (failed)',
      'The last line',
      ...particular,
    ])
      expect(text).toContain(piece);
    expect(text).not.toContain('Taken back');
  });

  test('keeps hostile text as text, wherever it stands', async ({ world }) => {
    const events = HOSTILE.flatMap((text) => [
      prompt(text, { attachments: [{ kind: 'folder', name: text, path: text }] }),
      reply(text, {
        model: text,
        reasoning: [{ text }],
        tool_calls: [{ id: 'c', name: text, target: text, input: text }],
      }),
      { ...reply(text), role: 'system' },
    ]);
    writeThread(world.home, 't', [
      ...events,
      reply(`${'>'.repeat(20_000)} <img src=x>`),
      reply('**The end**'),
    ]);
    const text = await exportedText(world, 't', format);
    const html = format === 'md' ? marked.parse(text) : text.slice(text.indexOf('</header>'));
    const own =
      /^(h2 class="speaker"|small|(p|pre|table|t[hd])( class="\w+")?( dir="\w+")?|div class="reply"|a href="https:[^"]*" rel="noreferrer" (class="image"|dir="ltr")|details|summary|table|t[rdh]|thead|tbody|code class="[^"<]*")$/;
    expect(tagsIn(html).filter((tag) => !HARMLESS_TAGS.test(tag) && !own.test(tag))).toEqual([]);
    expect(html).toMatch(/&lt;script&gt;alert\(1\)&lt;\/script&gt;/);
    expect(html).toContain('<strong>The end</strong>');
  });
});

test('a page with a formula carries the fonts for it, and one with none does not', async ({ world }) => {
  writeThread(world.home, 'with', [prompt('Hi'), reply('$\\sqrt{x}$')]);
  writeThread(world.home, 'without', turns(1));
  const addresses = async (id) => (await exportedText(world, id, 'html')).match(/url\([^,)]*/g);
  expect(new Set(await addresses('with'))).toEqual(new Set(['url(data:font/woff2;base64']));
  expect(await addresses('without')).toBeNull();
});

test('an export never replaces one of the thread files', async ({ world }) => {
  writeThread(world.home, 't', turns(1));
  await expect(world.core.transfer.export('t', 'md', world.logPath('t'), [])).rejects.toThrow(
    "among Clew's own files",
  );
});

describe('a zip', () => {
  const elsewhere = (world: World) => world.reopen({ CLEW_THREADS_DIR: join(world.root, 'other') });
  const truth = (folder: string) =>
    Object.entries(snapshot(folder)).filter(([name]) => /\.jsonl$|\.parent\.md$|^blobs/.test(name));

  test('round-trips a fork byte for byte, with its transcript, its blobs and its rewound turns', async ({
    world,
  }) => {
    const picture = await attachBytes(world.core.blobs, { name: 'plan.png', bytes: PICTURE });
    const parent = await world.say('See this', { attachments: [picture] });
    const { id } = (await forkThread(world.core, parent.id)).thread;
    world.write({ 'long.txt': 'a line of text\n'.repeat(1000) });
    world.model.reply({ call: 'read', input: { path: 'long.txt' } });
    await world.say('Read it', { thread: id });
    await rewind(world, id, 1);
    const zip = await exported(world, id, 'zip');

    const other = elsewhere(world);
    expect(await other.transfer.import([zip])).toMatchObject({ imported: 1, failed: [] });
    const expected = truth(world.core.paths.threads).filter(([name]) => !name.startsWith(parent.id));
    expect(expected.filter(([name]) => name.startsWith('blobs')).length).toBeGreaterThan(1);
    expect(truth(other.paths.threads)).toEqual(expected);
    expect(await world.say('Go on', { thread: id, via: other })).toMatchObject({ status: 'completed' });
    expect(await other.transfer.import([zip])).toMatchObject({ unchanged: 1 });

    expect(await world.core.transfer.import([await exported(world, id, 'zip', other)])).toMatchObject({
      updated: 1,
    });
    expect(readFileSync(world.logPath(id), 'utf8')).toBe(readFileSync(other.threads.files(id).log, 'utf8'));
  });

  test('restores nothing that was erased, and becomes a second thread once both sides have gone on', async ({
    world,
  }) => {
    writeThread(world.home, 't', turns(2));
    const zip = await exported(world, 't', 'zip');
    await rewind(world, 't', 2);
    await eraseRewound(world.core, 't', { withForks: false });
    expect(await world.core.transfer.import([zip])).toMatchObject({ unchanged: 1 });
    expect(filesHolding(world.home, 'Question 2')).toEqual([]);

    const own = world.events('t');
    await writeZip(zip, { 't.jsonl': logText(turns(3)) });
    expect(await world.core.transfer.import([zip])).toMatchObject({ imported: 1 });
    expect(await world.core.transfer.import([zip])).toMatchObject({ unchanged: 1 });
    expect(world.events('t')).toEqual(own);
    expect((await threadsOf(world)).map(({ message_count }) => message_count).sort()).toEqual([2, 6]);
  });

  test('is outside data: its names, blobs, owner and other files are not taken on trust', async ({
    world,
  }) => {
    const full = await world.core.blobs.put(Buffer.from('The true output'));
    const zip = await writeZip(join(world.root, 't.zip'), {
      'XX/XX/t.jsonl': logText([prompt('Hello'), reply('preview', { full })], {
        user_id: 'ada',
        client_thread_id: 'theirs',
      }),
      [`XX/XX/blobs/${full.hash}`]: 'A forged output',
      'XX/XX/sessions/t/s/session.json': '{"grants":["everything"]}',
      'new.jsonl': logText(turns(1), { version: 3 }),
    });
    // No zip writer will make such names, so they are put in afterwards.
    world.write({ 't.zip': Buffer.from(readFileSync(zip, 'latin1').replaceAll('XX/', '../'), 'latin1') });
    rmSync(zip);

    expect(await world.core.transfer.import([join(world.project, 't.zip')])).toMatchObject({
      imported: 1,
      failed: [
        { partial: true, reason: expect.stringContaining(`${full.hash} is damaged`) },
        {
          source: expect.stringContaining('new.jsonl'),
          reason: expect.stringContaining('newer Clew (format 3)'),
        },
      ],
    });
    expect(await threadsOf(world)).toMatchObject([{ id: 't', user_id: 'local', client_thread_id: null }]);
    expect(world.core.blobs.read(full.hash).toString()).toBe('The true output');
    expect(filesHolding(world.home, 'everything')).toEqual([]);
  });

  test('that was changed on its way is refused', async ({ world }) => {
    const zip = await writeZip(
      join(world.root, 't.zip'),
      { 't.jsonl': logText(turns(1)) },
      { compress: false },
    );
    world.write({
      't.zip': Buffer.from(readFileSync(zip, 'latin1').replace('Answer 1', 'Answer 7'), 'latin1'),
    });
    expect(await world.core.transfer.import([join(world.project, 't.zip')])).toMatchObject({
      imported: 0,
      failed: [{ reason: 'It does not match its checksum in the zip.' }],
    });
  });
});
