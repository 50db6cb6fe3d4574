import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Transformer } from '@napi-rs/image';
import { describe } from 'vitest';
import { renameThread } from '../../conversation/describe-thread.ts';
import { forkThread } from '../../conversation/fork/fork.ts';
import { eraseRewound } from '../../conversation/rewind/erase.ts';
import { rewindThread } from '../../conversation/rewind/rewind.ts';
import { expect, gate, test } from '../../testing/home.ts';
import { filesHolding, writeFiles } from '../../testing/sandbox.ts';
import { AT, prompt } from '../../testing/write-thread.ts';
import {
  assistant,
  chatgptChat,
  claudeSession,
  claudeTurns,
  importFiles,
  jsonl,
  onlyThread,
  PICTURE,
  said,
  snapshot,
  threadsOf,
  toolResult,
  toolUse,
  user,
  writeZip,
} from '../testing/histories.ts';

const session = (turns: number, ...more: object[]) => ({
  's.jsonl': jsonl(claudeSession([...claudeTurns(turns), ...more])),
});
const titled = (aiTitle: string) => ({ type: 'ai-title', aiTitle });
const chats = (count: number) => ({
  'conversations.json': JSON.stringify(Array.from({ length: count }, (_, index) => chatgptChat(`c${index}`))),
});

describe('importing again', () => {
  test('changes nothing, with or without the cache and the sidecars, and never touches the source', async ({
    world,
  }) => {
    await importFiles(world, session(2));
    const { id } = await onlyThread(world);
    const before = [world.events(id), snapshot(join(world.root, 'source'))];
    await world.core.close();
    for (const name of ['cache', `threads/${id}.meta.json`, `threads/${id}.ofs`])
      rmSync(join(world.home, name), { recursive: true, force: true });

    expect(await world.reopen().transfer.import([join(world.root, 'source')])).toMatchObject({
      imported: 0,
      updated: 0,
      unchanged: 1,
    });
    expect([world.events(id), snapshot(join(world.root, 'source'))]).toEqual(before);
  });

  test('adds what is new, down to the result of a call that was still running', async ({ world }) => {
    const running = [user('Build'), assistant('m', toolUse('t', 'Bash', { command: 'make' }))];
    await importFiles(world, session(1, ...running));
    expect(await importFiles(world, session(1, ...running, user([toolResult('t', 'Built')])))).toMatchObject({
      updated: 1,
    });
    const { lines, messages } = await onlyThread(world);
    expect(lines).toEqual([
      'user: Question 1',
      'assistant: Answer 1',
      'user: Build',
      'assistant: ',
      'tool: Built',
    ]);
    expect(messages.at(-1)).toMatchObject({ name: 'Bash', target: 'make' });
    expect(await importFiles(world, session(1))).toMatchObject({ unchanged: 1 });
  });

  test('follows a rename in the other tool, until the thread is renamed in Clew', async ({ world }) => {
    await importFiles(world, session(1, titled('First')));
    expect(await importFiles(world, session(1, titled('Second')))).toMatchObject({ updated: 1 });
    const { id, title } = await onlyThread(world);
    expect(title).toBe('Second');
    await renameThread(world.core, id, 'Mine');
    expect(await importFiles(world, session(1, titled('Third')))).toMatchObject({ unchanged: 1 });
    await importFiles(world, session(2, titled('Fourth')));
    expect(await onlyThread(world)).toMatchObject({ title: 'Mine', message_count: 4 });
  });

  test('brings back nothing that was rewound or erased, and keeps what was said in Clew', async ({
    world,
  }) => {
    await importFiles(world, session(2));
    const { id } = await onlyThread(world);
    await rewindThread(world.core, id, { turn: 2, scope: 'chat', keep: [] });
    expect(await importFiles(world, session(2))).toMatchObject({ unchanged: 1 });
    await eraseRewound(world.core, id, { withForks: false });
    await world.say('Said here', { thread: id });
    expect(await importFiles(world, session(2))).toMatchObject({ unchanged: 1 });

    expect(await importFiles(world, session(3))).toMatchObject({ updated: 1 });
    expect((await onlyThread(world)).lines).toEqual([
      'user: Question 1',
      'assistant: Answer 1',
      'user: Said here',
      'assistant: Done.',
      expect.stringMatching(/^system: What follows was said in Claude Code/),
      'user: Question 3',
      'assistant: Answer 3',
    ]);
    expect(filesHolding(world.home, 'Question 2')).toEqual([]);
    const fork = await forkThread(world.core, id);
    await fork.transcript;
    expect(filesHolding(world.home, 'Answer 3')).toContain(world.core.threads.files(fork.thread.id).parent);
  });

  test('leaves a thread alone while a turn runs in it', async ({ world }) => {
    await importFiles(world, session(1));
    const { id } = await onlyThread(world);
    const held = gate();
    world.model.reply(held, 'Late.');
    const { done } = await world.send('Wait', { thread: id });
    expect(await importFiles(world, session(2))).toMatchObject({
      updated: 0,
      failed: [{ reason: expect.stringContaining('busy') }],
    });
    held.open();
    await done;
    expect(await importFiles(world, session(2))).toMatchObject({ updated: 1, failed: [] });
  });

  test('first closes a turn that a crash left open', async ({ world }) => {
    await importFiles(world, session(1));
    const { id } = await onlyThread(world);
    appendFileSync(
      world.logPath(id),
      `${jsonl([{ seq: 4, at: AT, ...prompt('Cut off', { session_id: 'gone' }) }])}{"seq":5,"at`,
    );
    await importFiles(world, session(2));
    expect(world.events(id).slice(3, 6)).toMatchObject([
      { text: 'Cut off' },
      { status: 'interrupted' },
      { role: 'system' },
    ]);
  });

  test('twice at once stores each conversation once', async ({ world }) => {
    const source = join(world.root, 'source');
    writeFiles(source, chats(40));
    const reports = await Promise.all(
      [world.core, world.reopen()].map(({ transfer }) => transfer.import([source])),
    );
    expect(reports.map(({ imported, unchanged }) => [imported, unchanged]).sort()).toEqual([
      [0, 40],
      [40, 0],
    ]);
    expect((await threadsOf(world)).map(({ message_count }) => message_count)).toEqual(Array(40).fill(2));
  });

  test('after a cancel brings the rest', async ({ world }) => {
    world.core.changes.once('import', () => void world.core.transfer.cancel());
    const first = await importFiles(world, {
      'a.json': chats(3)['conversations.json'],
      'b.json': chats(9)['conversations.json'],
    });
    expect(first).toMatchObject({ cancelled: true, imported: world.core.threads.ids().length });
    expect(first.imported).toBeLessThan(9);
    expect(await importFiles(world, chats(9), 'conversations.json')).toMatchObject({
      cancelled: false,
      imported: 9 - first.imported,
      unchanged: first.imported,
    });
    expect(existsSync(join(world.home, 'threads', 'importing'))).toBe(false);
  });
});

describe('bad input', () => {
  test('a bad line costs that line, and comes in once it is mended', async ({ world }) => {
    const whole = session(2)['s.jsonl'];
    const report = await importFiles(world, { 's.jsonl': `not json\n${whole.slice(0, -20)}` });
    expect(report).toMatchObject({
      imported: 1,
      failed: [
        {
          partial: true,
          reason: 'The rest was read, but line 1 is not valid JSON, line 5 is not valid JSON.',
        },
      ],
    });
    await importFiles(world, { 's.jsonl': whole });
    expect((await onlyThread(world)).lines).toEqual([
      'user: Question 1',
      'assistant: Answer 1',
      'user: Question 2',
      'assistant: Answer 2',
    ]);
  });

  test('what is no history is refused by name', async ({ world }) => {
    const files = {
      'notes.txt': 'Dear diary',
      'empty.jsonl': '',
      'list.json': '[{"title":"Milk"}]',
      'cut.zip': 'PK\x03\x04',
      'folder/a.json': '{}',
    };
    writeFiles(world.root, files);
    await writeZip(join(world.root, 'other.zip'), { 'a.txt': 'A' });
    const paths = ['notes.txt', 'empty.jsonl', 'list.json', 'folder', 'other.zip', 'cut.zip', 'absent'].map(
      (name) => join(world.root, name),
    );
    const { failed, imported } = await world.core.transfer.import(paths);
    expect(failed.map(({ source }) => source)).toEqual(paths);
    expect(failed.map(({ reason }) => reason.slice(0, 19))).toEqual([
      ...Array(5).fill('It holds no history'),
      'It is not a whole z',
      'There is no such fi',
    ]);
    expect([imported, world.core.threads.ids()]).toEqual([0, []]);
  });

  test('a disk that refuses a blob stops the import, with no log and a true count', async ({ world }) => {
    writeFiles(world.home, { 'threads/blobs': 'in the way' });
    const report = await importFiles(world, session(1, user([toolResult('t', 'x'.repeat(9000))])));
    expect(report).toMatchObject({ imported: 0, failed: [{ reason: expect.stringContaining('Not saved') }] });
    expect(world.core.threads.ids()).toEqual([]);
  });
});

describe('a large packed export', () => {
  const json = JSON.stringify(
    Array.from({ length: 60 }, (_, index) =>
      chatgptChat(`c${index}`, [said('user', 'kiln '.repeat(15_000))]),
    ),
  );
  const garble = (bytes: Buffer) => Buffer.from(bytes.toString('latin1').replace('kiln', 'kilt'), 'latin1');
  const gzipped = gzipSync(json, { level: 0 });

  test('that fails its checksum gives no thread, so an intact copy imports whole', async ({ world }) => {
    const zip = await writeZip(
      join(world.root, 'a.zip'),
      { 'conversations.json': json },
      { compress: false },
    );
    for (const [name, bytes, reason] of [
      ['export.zip', readFileSync(zip), /checksum/],
      ['conversations.json', gzipped, /data check/],
    ]) {
      const report = await importFiles(world, { [name]: garble(bytes) }, name);
      expect(report).toMatchObject({ imported: 0, failed: [{ reason: expect.stringMatching(reason) }] });
    }
    expect(await world.core.transfer.import([zip])).toMatchObject({ imported: 60, failed: [] });
    expect(filesHolding(world.home, 'kilt')).toEqual([]);
  });

  test('that is cut short gives the chats before the cut', async ({ world }) => {
    const { imported, failed } = await importFiles(world, {
      'conversations.json': gzipped.subarray(0, -1000),
    });
    expect([imported > 0, failed]).toMatchObject([true, [{ reason: 'unexpected end of file' }]]);
  });
});

test('a picture serves the model as it is, unless it is too large or is cut short', async ({ world }) => {
  const wide = Transformer.fromRgbaPixels(Buffer.alloc(2100 * 4, 200), 2100, 1);
  const pictures = [new Transformer(PICTURE).jpegSync(), wide.pngSync(), PICTURE.subarray(0, 45)];
  const blocks = pictures.map((bytes) => ({ type: 'image', source: { data: bytes.toString('base64') } }));
  await importFiles(world, session(0, user(blocks)));
  const [small, large, cut] = (await onlyThread(world)).messages[0].attachments;
  expect(small.image).toEqual({
    hash: small.hash,
    size: small.size,
    media_type: 'image/jpeg',
    width: 6,
    height: 4,
  });
  expect(large.image.width).toBeLessThan(2000);
  expect([cut.image, cut.problem]).toEqual([undefined, expect.stringContaining('could not be read')]);
});

test('finds histories in their usual places, and where the variables point', async ({ world }) => {
  writeFiles(world.root, {
    '.claude/projects/p/a.jsonl': 'ignored, as the variable is set',
    'claude/projects/p/a.jsonl': '12345',
    'claude/projects/p/sessions-index.json': '{}',
    'codex/sessions/2025/03/04/rollout-a.jsonl': '1',
    'codex/archived_sessions/rollout-b.jsonl.zst': '1',
    '.agentty/threads/a.jsonl': '1',
    '.agentty/threads/a.meta.json': '1',
  });
  const env = {
    HOME: world.root,
    USERPROFILE: world.root,
    CLAUDE_CONFIG_DIR: join(world.root, 'claude'),
    CODEX_HOME: join(world.root, 'codex'),
  };
  expect(await world.core.transfer.find(env)).toMatchObject([
    { tool: 'claude-code', conversations: 1, bytes: 5, folders: [join(world.root, 'claude', 'projects')] },
    { tool: 'codex', conversations: 2 },
    { tool: 'agentty', conversations: 1 },
  ]);
});

test('tells a dropped export from a file or a project to attach', async ({ world }) => {
  writeFiles(world.root, {
    ...session(1),
    'export/conversations.json': chats(1)['conversations.json'],
    'app/test/s.jsonl': session(1)['s.jsonl'],
    'data.json': '[{"a":1}]',
  });
  await writeZip(join(world.root, 'export.zip'), { ...chats(1), 'user.json': '{}' });
  await writeZip(join(world.root, 'app.zip'), { ...session(1), 'main.c': '' });
  const at = (...names: string[]) => names.map((name) => join(world.root, name));
  const exports = at('s.jsonl', 'export', 'export.zip');
  expect(
    await world.core.transfer.exportsAmong([...at('app', 'app.zip', 'data.json', 'absent'), ...exports]),
  ).toEqual(exports);
});
