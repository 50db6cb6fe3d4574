// States that a kill leaves only now and then, set up by hand so that every run meets them.
import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CheckpointStore } from '../src/main/workspace/checkpoints/snapshots/store.ts';
import { recoverIfCrashed } from '../src/main/conversation/turn/recover.ts';
import { expect, test } from '../src/main/testing/home.ts';
import { filesHolding, writeFiles } from '../src/main/testing/sandbox.ts';
import { prompt, reply, writeThread } from '../src/main/testing/write-thread.ts';
import { OPERATIONS } from './support/operations.ts';

const storeOf = (world) => CheckpointStore.of(world.core.paths.checkpoints, world.project);

test.for(['delete', 'erase'])(
  '%s removes the half-written copies of a thread, and no others',
  async (operation, { world }) => {
    const { id } = await world.say('Hello', { project: null });
    await OPERATIONS.rewind(world.core, { id, turn: 1, scope: 'chat' });
    await world.core.sessions.close();
    const [session] = world.core.sessions.records(id);
    const half = '.0123456789ab.tmp';
    const copies = [
      `threads/writing/${id}.jsonl`,
      `threads/writing/${id}.meta.json`,
      `drafts/writing/${id}.json`,
      `sessions/${id}/${session.id}/session.json`,
    ];
    const another = join('threads', 'writing', `${id}2.jsonl${half}`);
    const paths = [...copies.map((path) => path + half), 'threads/importing/0', another];
    writeFiles(world.home, Object.fromEntries(paths.map((path) => [path, 'A secret'])));

    await OPERATIONS[operation](world.core, { id });
    await world.core.close();
    expect(filesHolding(world.home, 'secret')).toEqual([join(world.home, another)]);
  },
);

test("recovering a turn removes the half-written copy of a project's file, and no others", async ({
  world,
}) => {
  const kept = ['a.txt', 'a.txt.1', 'a.txt.tmp', 'b.txt.0123456789ab.tmp'];
  world.write(Object.fromEntries([...kept, 'a.txt.0123456789ab.tmp'].map((name) => [`src/${name}`, 'Text'])));
  writeThread(world.home, 't', [
    prompt('Write it', { session_id: 'gone', project: world.project }),
    reply('', { tool_calls: [{ id: 'call', name: 'write', target: 'src/a.txt', input: {} }] }),
  ]);
  writeFiles(world.home, { 'sessions/t/gone/alive': '' });
  expect(await recoverIfCrashed(world.core, 't')).toBe(true);
  expect(readdirSync(join(world.project, 'src')).sort()).toEqual(kept);
});

test('the locks that a kill left on the index and on a ref do not stop the next checkpoint', async ({
  world,
}) => {
  world.commit({ 'a.txt': 'one' });
  const { id } = await world.say('Hello');
  const { commit } = world.events(id).find(({ type }) => type === 'checkpoint');
  const store = storeOf(world);
  const ref = store.path('refs/clew/snapshots', commit);
  renameSync(ref, `${ref}.lock`);
  renameSync(store.path('index'), store.path('index.lock'));
  await world.core.close();

  const home = world.reopen();
  world.model.reply({ call: 'read', input: { path: 'a.txt' } });
  world.model.reply({ call: 'write', input: { path: 'a.txt', content: 'two' } });
  await world.say('Change it', { thread: id, via: home });
  expect(readFileSync(ref, 'utf8').trim()).toBe(commit);
  await OPERATIONS.rewind(home, { id, turn: 2 });
  expect(world.read('a.txt')).toBe('one');
});

test.for(['delete', 'sweep'])('%s finishes the removal of a store', async (operation, { world }) => {
  const { id } = await world.say('Hello');
  const { folder } = storeOf(world);
  renameSync(folder, `${folder}.removed`);
  await OPERATIONS[operation](world.core, { id });
  expect(readdirSync(dirname(folder))).toEqual([`${basename(folder)}.lock`]);
});
