import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settleRestores } from '../src/main/conversation/restore-lock.ts';
import { undo } from '../src/main/conversation/review/act.ts';
import { numbered, reviewing } from '../src/main/conversation/review/testing/reviewing.ts';
import { run } from '../src/main/conversation/rewind/testing/work.ts';
import { examineHome } from '../src/main/doctor/doctor.ts';
import { createWorld, type World } from '../src/main/testing/home.ts';
import { printCounts, scaled } from './support/scale.ts';
import { startChild } from './support/start-child.ts';

const STAGED = { 2: 'staged' };
const CHOSEN = { 20: 'chosen' };
const EDITED = numbered(40, { ...STAGED, ...CHOSEN, 39: 'left' });

/** A file with a staged hunk, a chosen one and a third, and a new file that is chosen too. */
async function prepare(world: World) {
  world.write({ '../.gitconfig': '[user]\nname = Own Name\nemail = own@example.invalid\n' });
  world.commit({ a: numbered(40) });
  const id = await run(world, 'echo new > new');
  world.write({ a: numbered(40, STAGED) });
  world.git('add', 'a');
  world.write({ a: EDITED });
  const review = reviewing(world, id, 'uncommitted');
  return { ...review.request, selections: await review.select({ a: [1], new: true }), message: 'Chosen' };
}

/** Resolves to whether the kill cut it short. */
async function runUntilKilled(world: World, operation: string, request: object, writes?: number) {
  await using running = startChild(operation, { ...world.env, STRESS_WRITES: writes });
  await running.begin(request);
  await running.finished.catch((error) => expect(error.cause).toBe('SIGKILL'));
  await running.kill();
  await expect.poll(() => execFileSync('ps', ['-eo', 'args']).includes(world.root)).toBe(false);
  if (running.heard.outcome) expect(running.heard.outcome).toMatchObject({ ok: true });
  return !running.heard.outcome;
}

async function inWorld<T>(work: (world: World) => Promise<T>): Promise<T> {
  const world = await createWorld();
  try {
    return await work(world);
  } finally {
    await world.cleanUp();
  }
}

test.for([
  ['post-commit', numbered(40, CHOSEN), 'MM a\n'],
  ...scaled([], [['pre-commit', numbered(40), 'MM a\nA  new\n']]),
])('a kill in the %s hook never leaves the opposite of the commit staged', ([hook, head, status]) =>
  inWorld(async (world) => {
    const request = await prepare(world);
    // The hook's parent is git, whose parent is Clew.
    world.write({ [`.git/hooks/${hook}`]: '#!/bin/sh\nkill -9 $(ps -o ppid= -p $PPID) $PPID\n' });
    chmodSync(join(world.project, '.git/hooks', hook), 0o755);
    expect(await runUntilKilled(world, 'commit', request)).toBe(true);
    expect(world.git('show', 'HEAD:a')).toBe(head);
    expect(world.git('show', ':a')).toBe(numbered(40, { ...STAGED, ...CHOSEN }));
    expect([world.git('status', '--short'), world.read('a')]).toEqual([status, EDITED]);
  }),
);

const killRevert = (writes: number) =>
  inWorld(async (world) => {
    const request = await prepare(world);
    const killed = await runUntilKilled(world, 'revert', request, writes);
    await settleRestores(world.core);
    const move = await world.core.threads.read(request.id, (thread) => thread.at(thread.summary.last_seq));
    if (move.type === 'move') {
      expect([world.read('a'), world.git('status', '--short')]).toEqual([
        numbered(40, { ...STAGED, 39: 'left' }),
        'MM a\n',
      ]);
      await undo(world.core, request.id, move.seq);
    }
    expect([world.read('a'), world.read('new'), world.git('status', '--short')], `write ${writes}`).toEqual([
      EDITED,
      'new\n',
      'MM a\n?? new\n',
    ]);
    expect((await examineHome(world.core, world.core.paths.cache)).problems).toEqual([]);
    return killed;
  });

test.runIf(scaled(false, true))(
  'a revert that is killed before any of its writes is rolled back, or stands and can be undone',
  { timeout: 3_600_000 },
  async () => {
    let writes = 0;
    while (await killRevert(writes)) writes++;
    expect(writes).toBeGreaterThan(0);
    printCounts('kills in a revert', { before_each_write: writes });
  },
);
