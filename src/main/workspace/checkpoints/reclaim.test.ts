import { expect, test } from 'vitest';
import { CHECKPOINTS_PER_WORKTREE } from '../../../shared/limits.ts';
import { Sandbox, STARTER } from './testing/sandbox.ts';

test('only the newest turns are kept, but every undo point is', async () => {
  await using box = await Sandbox.with(`${STARTER}; put note EXPIRED`);
  const oldest = await box.turn('rm note');
  const second = await box.turn('put note UNDOABLE');
  const { undo_point } = await box.restore(second.commit);
  for (let count = 0; count < CHECKPOINTS_PER_WORKTREE - 1; count++) await box.start('other');

  expect(await box.engine.list(oldest)).toEqual([{ seq: second.seq, commit: second.commit }]);
  expect(await box.storeHolds('EXPIRED')).toBe(true);
  await box.restart();
  expect(await box.storeHolds('EXPIRED')).toBe(false);
  await expect(box.engine.diff({ ...oldest, from: oldest.before, to: null, path: 'note' })).rejects.toThrow(
    'no longer kept',
  );

  await box.start('other');
  await box.restart();
  await box.restore(undo_point);
  expect(box.read('note')).toBe('UNDOABLE\n');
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

  await box.restart();
  expect(await box.storeHolds('HISTORY')).toBe(false);
  await box.restore(turn.commit);
  expect(box.picture()).toEqual(original);

  await box.sh('rm needed');
  await box.turn('', 'other');
  await box.engine.forget({ thread: 'thread' });
  expect(await box.storeHolds('needed')).toBe(false);
  await box.store.gitWithIndex(['fsck', '--strict']);
});

test('erasing removes rewound turns, undo points and the attic', async () => {
  await using box = await Sandbox.with();
  const original = box.picture();
  const kept = await box.turn('put one.txt kept');
  const hidden = await box.turn('put secret REWOUND; repo lib; put lib/.git/note ATTIC');
  await box.restore(hidden.commit);
  expect([await box.storeHolds('REWOUND'), await box.storeHolds('ATTIC')]).toEqual([true, true]);

  await box.engine.forget({ thread: 'thread', keepTurns: [kept.seq] });
  expect([await box.storeHolds('REWOUND'), await box.storeHolds('ATTIC')]).toEqual([false, false]);
  expect(await box.engine.list(kept)).toEqual([{ seq: kept.seq, commit: kept.commit }]);
  await box.restore(kept.commit);
  expect(box.picture()).toEqual(original);
});

test("deleting a thread spares other threads' checkpoints, and the last one takes the store with it", async () => {
  await using box = await Sandbox.with();
  const original = box.picture();
  const other = await box.turn('put one.txt new', 'other');
  await box.turn('put secret DELETED');
  await box.sh('rm secret');

  await box.engine.forget({ thread: 'thread' });
  expect(await box.storeHolds('DELETED')).toBe(false);
  await box.restore(other.commit, [], 'other');
  expect(box.picture()).toEqual(original);

  await box.engine.forget({ thread: 'other' });
  expect(box.store.exists()).toBe(false);
  expect((await box.turn('put one.txt again')).files).toHaveLength(1);
});
