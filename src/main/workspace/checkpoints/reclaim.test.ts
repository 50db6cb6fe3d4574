import { expect, test } from 'vitest';
import { CHECKPOINTS_ALWAYS_KEPT } from '../../../shared/limits.ts';
import { sizeOf } from './snapshots/collect.ts';
import { Sandbox, STARTER } from './testing/sandbox.ts';

test('past its size a store loses its oldest turns, but not the newest, a thread’s latest or an undo point', async () => {
  await using box = await Sandbox.with(`${STARTER}; put note EXPIRED; put notes LATEST`);
  const oldest = await box.turn('rm note');
  const latest = await box.turn('rm notes; put made UNDOABLE');
  const rewind = await box.restore(latest);
  const chat = [];
  for (let count = 0; count < CHECKPOINTS_ALWAYS_KEPT + 3; count++) chat.push((await box.start('other')).seq);

  expect(await box.engine.sweep()).toEqual([]);
  expect([await box.kept(), await box.kept('other')]).toEqual([[oldest.seq, latest.seq], chat]);
  expect(await box.storeHolds('EXPIRED')).toBe(true);

  box.sizeLimit = 1;
  await box.start('other').then(({ seq }) => chat.push(seq));
  await box.restart();
  expect([await box.kept(), await box.kept('other')]).toEqual([
    [latest.seq],
    chat.slice(-CHECKPOINTS_ALWAYS_KEPT),
  ]);
  expect(await box.storeHolds('EXPIRED')).toBe(false);
  await box.restore(rewind);
  expect(box.read('made')).toBe('UNDOABLE\n');
  await box.restore(latest);
  expect(box.read('notes')).toBe('LATEST\n');
});

test('an old rewind is undone exactly, though the turns after it are evicted', async () => {
  await using box = await Sandbox.with();
  const first = await box.turn('put first/file; put one.txt FIRST');
  const left = box.picture();
  const rewind = await box.restore(first);
  await box.turn('put second/file; put passing; put one.txt DRAFT');
  await box.turn('put one.txt SECOND');
  const third = await box.turn('put third; rm two.txt');
  const leftLater = box.picture();
  const laterRewind = await box.restore(third);
  await box.turn('put two.txt FOURTH');
  const latest = await box.turn('rm passing');
  for (let count = 0; count < CHECKPOINTS_ALWAYS_KEPT; count++) await box.start('other');
  box.sizeLimit = 1;
  await box.engine.sweep();
  expect(await box.kept()).toEqual([latest.seq]);
  expect(await box.storeHolds('DRAFT')).toBe(false);

  for (const [point, picture] of [
    [rewind, left],
    [laterRewind, leftLater],
  ]) {
    expect((await box.restore(point)).kept).toEqual([]);
    expect(box.picture()).toEqual(picture);
  }
});

test('an unchanged tree adds no object, and small changes to a large file pack small', async () => {
  await using box = await Sandbox.with(`${STARTER}; head -c 3000000 /dev/urandom > data.bin`);
  const original = box.picture();
  const first = await box.start();
  const objects = () => box.sh('find objects refs -type f | sort', box.store.folder);
  const before = await objects();
  await box.turn('true');
  expect(await objects()).toBe(before);

  for (const at of [1, 2, 3, 4])
    await box.turn(`printf x${at} | dd of=data.bin seek=${at} conv=notrunc 2> /dev/null`);
  await box.engine.sweep();
  expect(await sizeOf(box.store)).toBeLessThan(3_400_000);
  await box.restore(first);
  expect(box.picture()).toEqual(original);
});

test('a sweep removes the store of a project that is gone, unless a thread has something in it', async () => {
  await using box = await Sandbox.with();
  await box.engine.open(box.worktree);
  await box.engine.sweep();
  expect(box.store.exists()).toBe(true);
  await box.sh('mv project away', box.folder);
  await box.engine.sweep();
  expect(box.store.exists()).toBe(false);

  await box.sh('mv away project', box.folder);
  await box.start();
  await box.sh('rm -rf project', box.folder);
  await box.engine.sweep();
  expect(await box.kept()).toHaveLength(1);
});

test("a pack that the user's gc has dropped is cut down to what is needed", async () => {
  await using box = await Sandbox.with(
    `repo; put old HISTORY; save; rm old; starter; put needed; save; git gc -q`,
  );
  const original = box.picture();
  const turn = await box.turn('rm needed');
  expect(await box.storeHolds('HISTORY')).toBe(true);
  await box.sh(
    'git checkout -q --orphan fresh; save; git branch -qD main; git reflog expire --all --expire=now; git gc -q --prune=now',
  );

  await box.engine.sweep();
  expect(await box.storeHolds('HISTORY')).toBe(false);
  await box.restore(turn);
  expect(box.picture()).toEqual(original);

  await box.sh('rm needed');
  await box.turn('', 'other');
  await box.forget();
  expect(await box.storeHolds('needed')).toBe(false);
  await box.store.gitWithIndex(['fsck', '--strict']);
});

test('erasing removes rewound turns, undo points and the attic', async () => {
  await using box = await Sandbox.with();
  const original = box.picture();
  const kept = await box.turn('put one.txt kept');
  const hidden = await box.turn('put secret REWOUND; repo lib; put lib/.git/note ATTIC');
  await box.restore(hidden);
  expect([await box.storeHolds('REWOUND'), await box.storeHolds('ATTIC')]).toEqual([true, true]);

  await box.forget('thread', [kept.seq]);
  expect([await box.storeHolds('REWOUND'), await box.storeHolds('ATTIC')]).toEqual([false, false]);
  expect(await box.kept()).toEqual([kept.seq]);
  await box.restore(kept);
  expect(box.picture()).toEqual(original);
});

test("deleting a thread spares other threads' checkpoints, and the last one takes the store with it", async () => {
  await using box = await Sandbox.with();
  const original = box.picture();
  const other = await box.turn('put one.txt new', 'other');
  await box.turn('put secret DELETED');
  await box.sh('rm secret');

  await box.forget();
  expect(await box.storeHolds('DELETED')).toBe(false);
  await box.restore(other);
  expect(box.picture()).toEqual(original);

  await box.forget('other');
  expect(box.store.exists()).toBe(false);
  expect((await box.turn('put one.txt again')).files).toHaveLength(1);
});
