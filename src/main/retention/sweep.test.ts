import { appendFileSync, existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, vi } from 'vitest';
import { DAY_MS } from '../../shared/limits.ts';
import { PERIOD_VARIABLES } from '../../shared/retention.ts';
import { deleteThread } from '../conversation/delete-thread.ts';
import { forkThread } from '../conversation/fork/fork.ts';
import { rewindThread } from '../conversation/rewind/rewind.ts';
import { tryLock } from '../disk/lock.ts';
import { attachBytes } from '../store/media/attach.ts';
import { keepCacheBusy } from '../store/picker/testing/busy-cache.ts';
import { expect, gate, test } from '../testing/home.ts';
import { filesHolding, writeFiles } from '../testing/sandbox.ts';
import { AT, prompt, turns, writeThread } from '../testing/write-thread.ts';
import { setPeriod } from './periods.ts';
import { storageReport } from './storage-report.ts';
import { previewPeriod, sweep } from './sweep.ts';

const NOTHING = {
  threads: 0,
  event_logs: 0,
  receipts: 0,
  suggestions: 0,
  memory_proposals: 0,
  memory_expired: 0,
  blobs: 0,
};
const counts = async (world, env = {}, options = {}) => (await sweep(world.reopen(env), options)).counts;
async function pass(world, days) {
  await Promise.all([world.core.sessions.close(), world.core.threads.idle()]);
  world.clock.advance(days * DAY_MS);
}
const EVERY_PERIOD = Object.fromEntries(Object.values(PERIOD_VARIABLES).map((name) => [name, '1']));
const origin = { thread_id: 't', seq: 1 };

/** One of everything that a period can remove. */
async function oneOfEach(world) {
  const { memory, suggestions } = world.core;
  await Promise.all([memory.setEnabled('local', true), suggestions.setEnabled('local', true)]);
  await memory.add('local', { text: 'walrus note' });
  await memory.propose('local', 'walrus proposal', origin);
  await suggestions.suggest('local', { title: 'walrus title', reason: 'walrus reason' }, origin);
  world.model.reply({ call: 'write', input: { path: 'made', content: 'walrus' } });
  return world.say('walrus prompt');
}

test('a thread that a zip brings back is kept for a whole period from then', async ({ world }) => {
  const { id } = await world.say('Old');
  const zip = join(world.root, 'backup.zip');
  await world.core.transfer.export(id, 'zip', zip, []);
  await deleteThread(world.core, world.core.turns, id, { withForks: false });
  await pass(world, 100);
  await world.core.transfer.import([zip]);
  const removed = async () => (await counts(world, { CLEW_THREADS_KEEP_DAYS: '30' })).threads;
  expect(await removed()).toBe(0);
  await pass(world, 31);
  expect([await removed(), existsSync(world.core.threads.files(id).imported)]).toEqual([1, false]);
});

test('with no period set, nothing goes in 400 days', async ({ world }) => {
  await oneOfEach(world);
  await pass(world, 400);
  expect(await counts(world, { CLEW_THREADS_KEEP_DAYS: '0', CLEW_EVENTS_KEEP_DAYS: '' })).toEqual(NOTHING);
  expect(await counts(world, EVERY_PERIOD, { dryRun: true })).toMatchObject({
    threads: 1,
    event_logs: 1,
    receipts: 1,
    suggestions: 1,
    memory_proposals: 1,
  });
  expect(existsSync(world.core.paths.journal)).toBe(false);
});

for (const [variable, kind] of Object.entries({
  CLEW_THREADS_KEEP_DAYS: 'threads',
  CLEW_EVENTS_KEEP_DAYS: 'event_logs',
  CLEW_RECEIPTS_KEEP_DAYS: 'receipts',
  CLEW_SUGGESTIONS_KEEP_DAYS: 'suggestions',
  CLEW_MEMORY_PROPOSALS_KEEP_DAYS: 'memory_proposals',
})) {
  test(`${variable} removes only its own kind, once old enough, and the journal gets only counts`, async ({
    world,
  }) => {
    const { id } = await oneOfEach(world);
    const env = { [variable]: '30' };
    await pass(world, 29.9);
    expect(await counts(world, env)).toEqual(NOTHING);
    await pass(world, 0.2);
    expect((await previewPeriod(world.core, kind, 30)).count).toBe(1);
    expect(await counts(world, env, { dryRun: true })).toEqual({ ...NOTHING, [kind]: 1 });
    expect(await counts(world, env)).toEqual({ ...NOTHING, [kind]: 1 });
    expect(await counts(world, env)).toEqual(NOTHING);

    expect(JSON.parse(readFileSync(world.core.paths.journal, 'utf8'))).toEqual({
      at: expect.any(String),
      type: 'retention.sweep',
      ...NOTHING,
      [kind]: 1,
    });
    expect([world.core.threads.exists(id), world.core.memory.read('local').entries.length]).toEqual([
      kind !== 'threads',
      1,
    ]);
  });
}

test('a wrong period removes nothing of any kind and is named; a variable wins over the setting', async ({
  world,
}) => {
  await oneOfEach(world);
  await pass(world, 100);
  await setPeriod(world.core, 'threads', 1);
  for (const value of ['-1', '1.5', '3651', '7d', '1e2', '0x10']) {
    await expect(counts(world, { CLEW_RECEIPTS_KEEP_DAYS: value })).rejects.toThrow(
      /Nothing was removed. CLEW_RECEIPTS_KEEP_DAYS is/,
    );
  }
  expect(await counts(world, { CLEW_THREADS_KEEP_DAYS: '0' })).toEqual(NOTHING);
  expect((await counts(world, {}, { dryRun: true })).threads).toBe(1);
  writeFiles(world.home, { 'settings.json': '{"keep_days": {"threads": "30"}}' });
  await expect(counts(world)).rejects.toThrow(/keep_days.threads in settings.json/);
  expect(world.core.threads.ids()).toHaveLength(1);
});

test('an old thread stays if it is pinned, open, running, lately imported or of a newer format, and a fork keeps its copy', async ({
  world,
}) => {
  const now = world.clock.now().toISOString();
  writeThread(world.home, 'old', turns(1));
  writeThread(world.home, 'pinned', [...turns(1), { type: 'pin', pinned: true }]);
  writeThread(world.home, 'open', turns(1));
  writeThread(world.home, 'newer', turns(1), { version: 3 });
  writeThread(world.home, 'imported', [
    ...turns(1),
    { type: 'import', format: 'pi', source_id: 'x', at: now },
  ]);
  const { thread: fork, transcript } = await forkThread(world.core, 'old');
  await transcript;
  using open = world.core.threads.holdOpen('open');
  expect(open).toBeDefined();
  expect((await counts(world, { CLEW_THREADS_KEEP_DAYS: '30' })).threads).toBe(1);
  expect(world.core.threads.ids().sort()).toEqual([fork.id, 'imported', 'newer', 'open', 'pinned'].sort());
  expect(readFileSync(world.core.threads.files(fork.id).parent, 'utf8')).toContain('Answer 1');

  world.model.reply(gate());
  const { thread_id: running } = await world.send('Long job');
  world.clock.advance(40 * DAY_MS);
  await counts(world, { CLEW_THREADS_KEEP_DAYS: '30' });
  expect(world.core.threads.ids().sort()).toEqual([running, 'newer', 'open', 'pinned'].sort());
});

test('an old thread stays while anything in it is unsent, and the preview names those that go', async ({
  world,
}) => {
  const { drafts } = world.core;
  const draft = { text: '', attachments: [], options: { mode: 'plan' } };
  const mark = { side: 'new', old: 1, new: 1, text: '', above: '' };
  const comment = { id: 'c', path: 'a', mark, span: 1, quote: '', text: 'Why?' };
  const unsent = ['commented', 'damaged', 'queued', 'taken-back', 'typed'];
  for (const id of [...unsent, 'looked-at']) writeThread(world.home, id, turns(1));
  await drafts.saveDraft('looked-at', draft);
  await drafts.saveDraft('typed', { ...draft, text: 'Half a thought' });
  await drafts.saveDraft('taken-back', { ...draft, unsent: [{ text: 'Later', attachments: [] }] });
  await drafts.enqueue('queued', { id: 'q', text: 'Next', attachments: [], options: world.options });
  await drafts.saveReview('commented', { comments: [comment], viewed: [], commit_message: '' });
  writeFiles(world.home, { 'drafts/damaged.json': '{"draft":{"text":"Half' });

  expect((await previewPeriod(world.core, 'threads', 30)).threads).toEqual([
    { id: 'looked-at', title: 'Question 1', active_at: AT },
  ]);
  await counts(world, { CLEW_THREADS_KEEP_DAYS: '30' });
  expect(world.core.threads.ids().sort()).toEqual(unsent);
});

test('a thread’s size counts its blobs, its draft, its sessions and its sandbox', async ({ world }) => {
  const { core } = world;
  const file = (size) => attachBytes(core.blobs, { name: 'a.txt', bytes: Buffer.alloc(size, 'a') });
  const sent = await file(100_000);
  writeThread(world.home, 'talk', turns(100));
  writeThread(world.home, 'holds', [
    prompt('1', { attachments: [sent] }),
    prompt('2', { attachments: [sent] }),
  ]);
  await core.drafts.saveDraft('holds', { text: '', attachments: [await file(200_000)], options: {} });
  writeFiles(world.home, {
    'sessions/holds/s/events.jsonl': Buffer.alloc(400_000),
    'sandboxes/holds/tmp/built': Buffer.alloc(800_000),
  });
  const { largest, bytes } = await storageReport(core, {
    ...core.paths,
    cache: core.cacheFolder,
    other: world.home,
  });
  expect(largest.map(({ id }) => id)).toEqual(['holds', 'talk']);
  expect([Math.floor(largest[0].bytes / 100_000), bytes.sandboxes]).toEqual([15, 800_000]);
});

test('a sweep that is stopped before it has read every log removes no blob', async ({ world }) => {
  const { blobs, threads } = world.core;
  const { hash } = await blobs.put(Buffer.from('in use'));
  for (const id of ['a', 'b']) writeThread(world.home, id, [prompt(id === 'b' ? hash : 'Hi')]);
  world.clock.advance(Date.now() - world.clock.now().getTime() + 8 * DAY_MS);
  const stopped = new AbortController();
  using peeks = vi.spyOn(threads, 'peek').mockImplementationOnce(async () => (stopped.abort(), {}));
  const report = await sweep(world.core, { signal: stopped.signal });
  expect([report, peeks.mock.calls.length]).toEqual([{ counts: NOTHING, problems: [] }, 1]);
  expect(existsSync(blobs.path(hash))).toBe(true);
});

test('closing the home stops a sweep between two threads, and waits for it', async ({ world }) => {
  for (const id of ['a', 'b', 'c']) writeThread(world.home, id, turns(1));
  const home = world.reopen({ CLEW_THREADS_KEEP_DAYS: '30' });
  using transcript = tryLock(join(home.threads.folder, 'forking/owed'));
  const report = home.sweeps.run();
  await expect.poll(() => existsSync(home.threads.files('a').writeLock)).toBe(true);
  const closed = home.close();
  transcript.release();
  await closed;
  expect([home.threads.ids().sort(), (await report).counts.threads]).toEqual([['b', 'c'], 1]);
});

test('looking through short threads writes no sidecars for them', async ({ world }) => {
  writeThread(world.home, 'short', turns(1));
  writeThread(world.home, 'long', turns(2000));
  expect((await previewPeriod(world.core, 'threads', 30)).count).toBe(2);
  await world.core.threads.idle();
  expect(['short', 'long'].filter((id) => existsSync(world.core.threads.files(id).meta))).toEqual(['long']);
});

test("a session's record outlives its event log, and a crashed reply is recovered before that goes", async ({
  world,
}) => {
  const { id, session_id } = await oneOfEach(world);
  writeThread(world.home, 'crashed', [prompt('Hello', { session_id: 's' })]);
  const at = world.clock.now().toISOString();
  const record = {
    version: 1,
    id: 's',
    thread_id: 'crashed',
    agent: 'assistant',
    started_at: at,
    ended_at: at,
    end_reason: 'crash',
    approvals: [],
    artifacts: [],
  };
  writeFiles(world.home, {
    'sessions/crashed/s/session.json': JSON.stringify(record),
    'sessions/crashed/s/events.jsonl': `${JSON.stringify({ at, after_seq: 1, type: 'text', delta: 'Half a reply' })}\n`,
  });
  await pass(world, 2);
  expect((await counts(world, { CLEW_EVENTS_KEEP_DAYS: '1' })).event_logs).toBe(2);
  expect([...world.core.sessions.events(id, session_id)]).toEqual([]);
  expect(world.core.sessions.records(id)).toMatchObject([{ artifacts: [join(world.project, 'made')] }]);
  expect((await world.messages('crashed'))[1].text).toBe('Half a reply');
});

test('a dismissal is remembered from its decision, and can be suggested again once forgotten', async ({
  world,
}) => {
  const { suggestions } = world.core;
  const suggest = () => suggestions.suggest('local', { title: 'Add tests', reason: 'None' }, origin);
  await suggestions.setEnabled('local', true);
  await suggest();
  await pass(world, 20);
  await suggestions.decide('local', suggestions.read('local').waiting[0].id, 'dismissed');
  for (const outcome of ['dismissed', 'added']) {
    await pass(world, 20);
    await counts(world, { CLEW_SUGGESTIONS_KEEP_DAYS: '30' });
    expect(await suggest()).toBe(outcome);
  }
});

test('expired memory leaves the disk by itself: a minute after start, then hourly, one process at a time', async ({
  world,
}) => {
  const note = (text, minutes) =>
    world.core.memory.add('local', {
      text,
      expires_at: new Date(world.clock.now().getTime() + minutes * 60_000).toISOString(),
    });
  await note('first walrus', 0.5);
  await note('second walrus', 30);
  await world.core.keepUp();
  world.clock.advance(60_000);
  await expect.poll(() => existsSync(world.core.paths.journal)).toBe(true);
  expect([
    filesHolding(world.core.paths.memory, 'first walrus').length,
    filesHolding(world.core.paths.memory, 'second walrus').length,
  ]).toEqual([0, 1]);
  world.clock.advance(60 * 60_000);
  await expect
    .poll(() => readFileSync(join(world.home, 'memory/local.json'), 'utf8'))
    .not.toContain('walrus');

  await world.core.close();
  using sweeping = tryLock(join(world.core.locksFolder, 'sweep'));
  expect(sweeping).toBeDefined();
  await expect(counts(world)).rejects.toMatchObject({ code: 'busy' });
});

describe('the blob sweep', () => {
  /** A file's time of change cannot be set, so these tests begin at the real time. */
  beforeEach(({ world }) => world.clock.advance(Date.now() - world.clock.now().getTime()));
  const attach = (world, text) => attachBytes(world.core.blobs, { name: 'a', bytes: Buffer.from(text) });
  const kept = (world, file) => existsSync(world.core.blobs.path(file.hash));

  test('keeps what a thread, a rewound turn, a fork or a draft uses, and what was stored in the last day', async ({
    world,
  }) => {
    const [used, rewound, forked, drafted, reused, unused] = await Promise.all(
      [...'123456'].map((text) => attach(world, text)),
    );
    writeThread(world.home, 't', [
      prompt('One', { attachments: [used] }),
      prompt('Two', { attachments: [rewound] }),
    ]);
    await rewindThread(world.core, 't', { turn: 2, scope: 'chat', keep: [] });
    writeThread(world.home, 'parent', [prompt('One', { attachments: [forked] })]);
    await forkThread(world.core, 'parent');
    await deleteThread(world.core, world.core.turns, 'parent', { withForks: false });
    await world.core.drafts.saveDraft('.new', { text: '', attachments: [drafted], options: {} });
    expect((await counts(world)).blobs).toBe(0);

    await pass(world, 2);
    await attach(world, '5');
    expect((await counts(world)).blobs).toBe(1);
    expect([used, rewound, forked, drafted, reused, unused].map((file) => kept(world, file))).toEqual([
      true,
      true,
      true,
      true,
      true,
      false,
    ]);
  });

  test('gives a blob that was synced in with an old time a week for its log to arrive', async ({ world }) => {
    const file = await attach(world, 'early');
    utimesSync(world.core.blobs.path(file.hash), new Date('2020-01-01'), new Date('2020-01-01'));
    await pass(world, 6);
    expect((await counts(world)).blobs).toBe(0);
    await pass(world, 2);
    expect((await counts(world)).blobs).toBe(1);
  });

  for (const [name, damage] of Object.entries({
    'a damaged line': (world) => appendFileSync(world.logPath('t'), 'garbage\n'),
    'a log of a newer format': (world) => writeThread(world.home, 't', [], { version: 3 }),
    'a damaged draft': (world) => writeFiles(world.home, { 'drafts/t.json': '{' }),
  })) {
    test(`removes nothing, and names the file, given ${name}`, async ({ world }) => {
      const file = await attach(world, 'unused');
      writeThread(world.home, 't', turns(1));
      damage(world);
      await pass(world, 2);
      expect((await sweep(world.core)).problems).toEqual([
        expect.stringMatching(/No blob was removed.*\/t\.json/),
      ]);
      expect(kept(world, file)).toBe(true);
    });
  }

  test('clears away sidecars whose log was removed by hand, and mends a sweep that was killed', async ({
    world,
  }) => {
    const file = await attach(world, 'used');
    writeThread(world.home, 'gone', turns(1));
    writeThread(world.home, 't', [prompt('One', { attachments: [file] })]);
    await world.messages('gone');
    await world.core.threads.idle();
    rmSync(world.logPath('gone'));
    writeFileSync(`${world.core.blobs.path(file.hash)}.doomed`, 'used');
    rmSync(world.core.blobs.path(file.hash));
    await counts(world);
    expect([existsSync(world.core.threads.files('gone').meta), kept(world, file)]).toEqual([false, true]);
  });
});

test('removed threads are counted and journaled even if the search cache cannot be purged', async ({
  world,
}) => {
  await world.say('Hello', { project: null });
  await pass(world, 2);
  keepCacheBusy(world.clock);
  expect(await sweep({ ...world.core, env: EVERY_PERIOD })).toMatchObject({
    counts: { threads: 1 },
    problems: [expect.stringContaining('search cache')],
  });
  expect(JSON.parse(readFileSync(world.core.paths.journal, 'utf8'))).toMatchObject({ threads: 1 });
});
