import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { forkThread } from '../conversation/fork/fork.ts';
import { expect, test, type World } from '../testing/home.ts';
import { writeFiles } from '../testing/sandbox.ts';
import { prompt, reply, turns, writeThread } from '../testing/write-thread.ts';
import { snapshot } from '../transfer/testing/histories.ts';
import { examineHome } from './doctor.ts';

const examine = (world: World, home = world.reopen()) => examineHome(home, home.paths.cache);
const names = (findings: { path: string }[]) => findings.map(({ path }) => path.split(/[\\/]/).at(-1)).sort();

test('a sound home has nothing to report', async ({ world }) => {
  world.commit({ 'a.txt': 'one' });
  world.model.reply({ call: 'read', input: { path: 'a.txt' } });
  world.model.reply({ call: 'write', input: { path: 'a.txt', content: 'two\n'.repeat(9000) } });
  await (
    await forkThread(world.core, (await world.say('Change it')).id)
  ).transcript;
  await world.core.close();
  expect(await examine(world)).toMatchObject({
    checked: { threads: 2, blobs: 2, checkpoint_stores: 1 },
    repaired: [],
    problems: [],
  });
});

test("an earlier version's cache is replaced, and is not called damaged", async ({ world }) => {
  await world.say('Hello', { project: null });
  await world.core.close();
  new Database(world.core.paths.cache).exec('PRAGMA user_version = 1').close();

  const home = world.reopen();
  expect(await examine(world, home)).toMatchObject({ repaired: [], problems: [] });
  expect((await home.picker.list({ user_id: 'local' })).items).toHaveLength(1);
});

test('what is derived is rebuilt, even where ordinary reading would trust it', async ({ world }) => {
  const { core } = world;
  for (const id of ['meta', 'offsets']) {
    writeThread(world.home, id, turns(200));
    await core.threads.annotate(id, { type: 'pin', pinned: true });
  }
  writeThread(world.home, 'crashed', [prompt('Hello', { session_id: 'gone' })]);
  writeFiles(world.home, { 'sessions/crashed/gone/alive': '' });
  const { thread: fork, transcript } = await forkThread(core, 'meta');
  await transcript;
  await core.picker.search({ user_id: 'local', query: 'Question', complete: true, limit: 1 });
  await core.close();

  writeFileSync(core.threads.files('meta').meta, '{');
  for (const path of [core.threads.files('offsets').offsets, core.paths.cache]) {
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.fill(7, bytes.length / 4, bytes.length / 2));
  }
  rmSync(core.threads.files(fork.id).parent);

  const home = world.reopen();
  const { repaired, problems } = await examine(world, home);
  const expected = [`${fork.id}.parent.md`, 'crashed.jsonl', 'meta.jsonl', 'offsets.jsonl', 'picker.sqlite'];
  expect([names(repaired), problems]).toEqual([expected.sort(), []]);
  expect((await home.picker.list({ user_id: 'local' })).items).toHaveLength(4);
  expect((await examine(world)).repaired).toEqual([]);
});

test('what cannot be made again is named and left as it is', async ({ world }) => {
  const { core } = world;
  world.commit({ 'a.txt': 'one' });
  world.write({ 'new.txt': 'only in the checkpoint' });
  await world.say('Hello');
  const [lost, changed] = await Promise.all(
    ['lost', 'changed'].map((text) => core.blobs.put(Buffer.from(text))),
  );
  writeThread(world.home, 'uses', [prompt('Run'), reply('preview', { full: lost })]);
  writeThread(world.home, 'bad-line', turns(1));
  writeThread(world.home, 'newer', [], { version: 99 });
  await core.close();

  rmSync(core.blobs.path(lost.hash));
  writeFileSync(core.blobs.path(changed.hash), 'chanced');
  appendFileSync(world.logPath('bad-line'), 'not an event\n');
  writeFiles(world.home, { 'drafts/uses.json': '{' });
  const store = readdirSync(core.paths.checkpoints).find((name) => !name.endsWith('.lock'));
  rmSync(join(core.paths.checkpoints, store, 'objects'), { recursive: true });
  const truth = () =>
    Object.entries(snapshot(world.home)).filter(([path]) => /\.jsonl$|^threads.blobs|^drafts/.test(path));
  const before = truth();

  const { problems } = await examine(world);
  const expected = ['bad-line.jsonl', 'newer.jsonl', 'uses.json', lost.hash, changed.hash, store];
  expect(names(problems)).toEqual(expected.sort());
  expect(truth()).toEqual(before);
  expect(existsSync(join(core.paths.checkpoints, store))).toBe(true);
});
