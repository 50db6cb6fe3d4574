// A name lasts only once its folder is synced. Ext4 is kinder than that, so the loop device cannot check it.
import { disk, type DiskCall } from './support/trace-disk.ts';
import { dirname, join } from 'node:path';
import { describe } from 'vitest';
import { rewind, run, undo, write } from '../src/main/conversation/rewind/testing/work.ts';
import { isWithin } from '../src/main/disk/folders.ts';
import { expect, test, type World } from '../src/main/testing/home.ts';
import { loosePath } from '../src/main/workspace/checkpoints/snapshots/object-batch.ts';
import { CheckpointStore } from '../src/main/workspace/checkpoints/snapshots/store.ts';

async function callsDuring(work: () => Promise<unknown>): Promise<DiskCall[]> {
  const calls: DiskCall[] = [];
  disk.on('call', (call) => calls.push(call));
  await work().finally(() => disk.removeAllListeners());
  return calls;
}

function before(calls: DiskCall[], isMoment: (call: DiskCall) => boolean): DiskCall[] {
  expect(calls.some(isMoment)).toBe(true);
  return calls.slice(0, calls.findIndex(isMoment));
}

const syncedIn = (calls: DiskCall[]) => calls.filter(({ kind }) => kind === 'sync').map(({ path }) => path);

/** The last rename or removal of the path is followed by a sync of its folder, and a rename follows one of its content. */
function expectLasting(calls: DiskCall[], path: string, kind: 'rename' | 'remove' = 'rename'): void {
  const at = calls.findLastIndex((call) => call.kind === kind && call.path === path);
  expect(at, `${kind} ${path}`).not.toBe(-1);
  if (kind === 'rename') expect(syncedIn(calls.slice(0, at))).toContain(calls[at].from);
  expect(syncedIn(calls.slice(at))).toContain(dirname(path));
}

const logging = (world: World, id: string, text: string) => (call: DiskCall) =>
  call.kind === 'append' && call.path === world.logPath(id) && call.text.includes(text);
const changingProject = (world: World) => (call: DiskCall) =>
  call.kind !== 'sync' && isWithin(world.project, call.path);
const inProject = (world: World, ...names: string[]) => names.map((name) => join(world.project, name));
const storeOf = (world: World) => CheckpointStore.of(world.core.paths.checkpoints, world.project);

describe.skipIf(process.platform === 'win32')('syncs', () => {
  test("a file tool's old content before it is replaced", async ({ world }) => {
    // No snapshot has an ignored file.
    world.commit({ '.gitignore': '.env' });
    world.write({ '.env': 'Old' });
    const store = storeOf(world);
    const old = loosePath(store, world.git('hash-object', '.env').trim());
    world.model.reply({ call: 'read', input: { path: '.env' } });
    world.model.reply(write('.env', 'New'));
    const calls = before(await callsDuring(() => world.say('Write')), changingProject(world));

    expectLasting(calls, old);
    const marked = calls.findLastIndex(
      ({ kind, path }) => kind === 'append' && dirname(path) === store.path('running'),
    );
    expect(syncedIn(calls.slice(marked))).toEqual(
      expect.arrayContaining([calls[marked].path, store.path('running')]),
    );
  });

  test('a written file and its new folders before its result', async ({ world }) => {
    world.model.reply(write('new/deeper/c.txt', 'Written'));
    let id;
    const all = await callsDuring(async () => ({ id } = await world.say('Write')));
    const calls = before(all, logging(world, id, '"role":"tool"'));

    expectLasting(calls, join(world.project, 'new/deeper/c.txt'));
    expect(syncedIn(calls)).toEqual(expect.arrayContaining(inProject(world, '', 'new')));
  });

  test("a command's files and folders before the turn lists them", async ({ world }) => {
    world.commit({ 'a.txt': 'One', 'old/b.txt': 'One', 'old/stays.txt': 'One' });
    let id;
    const command = 'echo Two >> a.txt; rm old/b.txt; mkdir -p new/deeper; echo New > new/deeper/c.txt';
    const all = await callsDuring(async () => (id = await run(world, command)));

    expect(syncedIn(before(all, logging(world, id, '"turn_end"')))).toEqual(
      expect.arrayContaining(inProject(world, '', 'a.txt', 'old', 'new', 'new/deeper', 'new/deeper/c.txt')),
    );
  });

  test('the undo point and the journal, then the files, then the rewind or the undo', async ({ world }) => {
    world.commit({ 'a.txt': 'One', 'old/b.txt': 'One', 'lib/stays.txt': 'One' });
    const id = await run(world, 'echo Two > a.txt; rm -r old; echo New > lib/c.txt');
    const [a, old, b, c] = inProject(world, 'a.txt', 'old', 'old/b.txt', 'lib/c.txt');
    const store = storeOf(world);

    for (const [restore, written, removed] of [
      [() => rewind(world, id, 1), [a, b], c],
      [() => undo(world, id), [a, c], old],
    ]) {
      const all = await callsDuring(restore);
      const beforeWrites = before(all, changingProject(world));
      expectLasting(beforeWrites, loosePath(store, world.events(id).at(-1).files.undo_point));
      expectLasting(beforeWrites, store.path('restore.json'));

      const beforeLog = before(all, logging(world, id, '"type":"rewind"'));
      for (const path of written) expectLasting(beforeLog, path);
      expectLasting(beforeLog, removed, 'remove');
      const beforeCommit = before(all, ({ from }) => from === store.path('restore.json'));
      expect(syncedIn(beforeCommit.slice(beforeLog.length))).toContain(world.logPath(id));
    }
  });
});
