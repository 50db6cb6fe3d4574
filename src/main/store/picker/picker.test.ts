import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renameThread } from '../../conversation/describe-thread.ts';
import { expect, test } from '../../testing/home.ts';
import { prompt, writeThread } from '../../testing/write-thread.ts';

const day = (number) => new Date(Date.UTC(2020, 0, number)).toISOString();
const titles = (list) => list.items.map(({ title }) => title);
function seed(world, names) {
  names.forEach((name, index) => writeThread(world.home, `t${index}`, [prompt(name)], {}, day(index + 1)));
}

test('lists newest first, page by page, however old the threads', async ({ world }) => {
  seed(world, ['One', 'Two', 'Three']);
  const first = await world.core.picker.listReconciled({ limit: 2 });
  expect(titles(first)).toEqual(['Three', 'Two']);
  expect(await world.core.picker.list({ limit: 2, cursor: first.next_cursor })).toMatchObject({
    items: [{ title: 'One' }],
    next_cursor: null,
  });
  await expect(world.core.picker.list({ cursor: 'nonsense' })).rejects.toMatchObject({ code: 'invalid' });
});

test('matches words of a title without case or accents, and punctuation literally', async ({ world }) => {
  seed(world, ['Café menu bug', '100% done', 'Other']);
  const find = async (query) => titles(await world.core.picker.listReconciled({ query }));
  expect(await find('BUG cafe')).toEqual(['Café menu bug']);
  expect(await find('%')).toEqual(['100% done']);
  expect(await find(`'"); --`)).toEqual([]);
});

test("shows this process's writes with no reconcile", async ({ world }) => {
  const { id } = await world.say('Hello');
  await renameThread(world.core, id, 'Renamed');
  expect((await world.core.picker.list({})).items).toMatchObject([
    { id, title: 'Renamed', message_count: 2 },
  ]);
});

const cacheFaults = {
  missing: (path) => rmSync(path),
  'not a database': (path) => writeFileSync(path, 'garbage'.repeat(1000)),
  'damaged past its first page': (path) => writeFileSync(path, readFileSync(path).fill(0xab, 4096)),
  stale: () => {},
};
for (const [name, fault] of Object.entries(cacheFaults)) {
  test(`gives the folder's true list when the cache is ${name}`, async ({ world }) => {
    seed(world, ['One', 'Two', 'Three']);
    const first = world.reopen();
    await first.picker.reconcile();
    await first.close();
    fault(join(world.home, 'cache/picker.sqlite'));
    rmSync(world.logPath('t1'));
    writeThread(world.home, 't2', [prompt('Changed')], {}, day(3));
    expect(titles(await world.core.picker.listReconciled({}))).toEqual(['Changed', 'One']);
  });
}

test('sees a log that was copied in, also in place of one that was removed', async ({ world }) => {
  seed(world, ['One', 'Two']);
  await world.core.picker.reconcile();
  writeThread(world.home, 'added', [prompt('Three')], {}, day(3));
  expect(titles(await world.core.picker.listReconciled({}))).toEqual(['Three', 'Two', 'One']);
  rmSync(world.logPath('t0'));
  writeThread(world.home, 'swapped', [prompt('Four')], {}, day(4));
  expect(titles(await world.core.picker.listReconciled({}))).toEqual(['Four', 'Three', 'Two']);
});

test('lists completely while a deleted cache is filled again, and names every owner', async ({ world }) => {
  seed(world, ['One']);
  writeThread(world.home, 'hers', [prompt('Two')], { user_id: 'ada' });
  expect(titles(await world.core.picker.listComplete({}))).toEqual(['Two', 'One']);
  rmSync(join(world.home, 'cache'), { recursive: true });
  expect(titles(await world.core.picker.listComplete({}))).toEqual(['Two', 'One']);
  expect(await world.core.picker.owners()).toEqual(['ada', 'local']);
});

test('carries on when the cache is deleted under it', async ({ world }) => {
  seed(world, ['One']);
  await world.core.picker.reconcile();
  rmSync(join(world.home, 'cache'), { recursive: true });
  expect(titles(await world.core.picker.listReconciled({}))).toEqual(['One']);
});

test('lists from memory when the cache cannot be made', async ({ world }) => {
  seed(world, ['One']);
  writeFileSync(join(world.home, 'cache'), 'a file in the way');
  expect(titles(await world.core.picker.listReconciled({}))).toEqual(['One']);
});

test('stops watching when it is closed as it starts to', async ({ world }) => {
  const watchers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap').length;
  await Promise.all([world.core.picker.watch(), world.core.picker.close()]);
  await expect.poll(watchers).toBe(0);
});

test('follows logs that are copied in and removed while it watches', async ({ world }) => {
  const told = new Set();
  world.core.changes.on('threads', (ids) => ids.forEach((id) => told.add(id)));
  await world.core.keepUp();
  seed(world, ['Copied in']);
  await expect.poll(async () => titles(await world.core.picker.list({}))).toEqual(['Copied in']);
  expect(told).toEqual(new Set(['t0']));
  rmSync(world.logPath('t0'));
  await expect.poll(async () => titles(await world.core.picker.list({}))).toEqual([]);
});
