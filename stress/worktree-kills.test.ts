import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { settleRestores } from '../src/main/conversation/restore-lock.ts';
import { applyWorktree, undoApply } from '../src/main/conversation/worktree/apply.ts';
import { removeWorktree } from '../src/main/conversation/worktree/remove.ts';
import {
  COMMIT,
  filesIn,
  LINES,
  startWorktree,
  worktreeOf,
} from '../src/main/conversation/worktree/testing/worktree.ts';
import { examineHome } from '../src/main/doctor/doctor.ts';
import { createWorld, type World } from '../src/main/testing/home.ts';
import { printCounts, randomFor, scaled } from './support/scale.ts';
import { startChild } from './support/start-child.ts';

const WORK = [
  `echo b > b; git add b; ${COMMIT} -m Work; sed -i s/1/one/ a; git add a; echo new > dir/new; rm gone`,
  'echo KEY=own > .env; echo patched > node_modules/p/index.js',
].join('; ');

const stateOf = (tree) => [filesIn(tree.path), tree.git('status', '-s'), tree.git('log', '--format=%s')];

async function comesBackWhole(world: World, removed: boolean) {
  const tree = await startWorktree(world, WORK);
  const before = stateOf(tree);
  if (removed) await removeWorktree(world.core, tree.id);
  return {
    id: tree.id,
    async judge() {
      world.git('worktree', 'prune');
      world.git('gc', '-q', '--prune=now');
      await tree.run('true');
      expect(stateOf(tree)).toEqual(before);
    },
  };
}

/** Each readies a world, and gives the thread and the check to make after the kill. */
const TRIALS = {
  async makeWorktree(world: World) {
    const id = await world.core.threads.create({ user_id: 'local', agent: 'shell' });
    const before = filesIn(world.project);
    return {
      id,
      async judge() {
        await startWorktree(world, 'true', { thread: id });
        expect([filesIn(worktreeOf(world, id).path), filesIn(world.project)]).toEqual([before, before]);
        expect((await applyWorktree(world.core, id)).applied).toEqual([]);
      },
    };
  },

  async applyWorktree(world: World) {
    const { id } = await startWorktree(world, WORK);
    world.write({ a: LINES.replace('9', 'mine') });
    const before = filesIn(world.project);
    return {
      id,
      async judge() {
        await settleRestores(world.core);
        const settled = filesIn(world.project);
        expect((await applyWorktree(world.core, id)).conflicts).toEqual([]);
        expect([world.read('a'), world.read('dir/new')]).toEqual([
          LINES.replace('1', 'one').replace('9', 'mine'),
          'new\n',
        ]);
        // All of it or none.
        expect([before, filesIn(world.project)].some((files) => isDeepStrictEqual(files, settled))).toBe(
          true,
        );
        await undoApply(world.core, id);
        expect(filesIn(world.project)).toEqual(before);
        expect((await applyWorktree(world.core, id)).applied).toEqual(['a', 'b', 'dir/new', 'gone']);
      },
    };
  },

  removeWorktree: (world: World) => comesBackWhole(world, false),
  bringWorktreeBack: (world: World) => comesBackWhole(world, true),
};

/** Resolves to how long it ran, or to undefined if the kill cut it short. */
async function killOnce(kind: string, { writes, ms }: { writes?: number; ms?: number }) {
  const world = await createWorld();
  try {
    await using running = startChild(kind, { ...world.env, STRESS_WRITES: writes });
    world.commit({
      '.gitignore': '.env\nnode_modules\n',
      '.worktreeinclude': '.env\nnode_modules\n',
      a: LINES,
      'dir/x': 'x',
      gone: 'x',
    });
    world.write({
      '.env': 'KEY=1',
      'node_modules/p/index.js': 'p',
      'node_modules/q/index.js': 'q',
      uncommitted: 'x',
    });
    await world.core.settings.projects.update(world.project, () => ({
      worktree: { setup: 'printf KEY=1 > .env' },
    }));
    const { id, judge } = await TRIALS[kind](world);
    await running.begin({ id, project: world.project });
    const began = performance.now();
    const ended = running.finished.catch((error) => expect(error.cause).toBe('SIGKILL'));
    await Promise.race([ended, ...(ms === undefined ? [] : [sleep(ms)])]);
    const took = performance.now() - began;
    await running.kill();
    // Its watchdog ends the programs that it had started.
    await expect.poll(() => execFileSync('ps', ['-eo', 'args']).includes(world.root)).toBe(false);

    if (running.heard.outcome) expect(running.heard.outcome).toMatchObject({ ok: true });
    await judge();
    expect(world.git('worktree', 'list').trim().split('\n')).toHaveLength(2);

    expect((await examineHome(world.core, world.core.paths.cache)).problems).toEqual([]);
    return running.heard.outcome ? took : undefined;
  } catch (error) {
    error.message = `${kind}, killed at ${JSON.stringify({ writes, ms })}: ${error.message}`;
    throw error;
  } finally {
    await world.cleanUp();
  }
}

/** For each, a write that lies in the middle of what cannot be done at once. */
const MIDWAY = { makeWorktree: 12, applyWorktree: 8, removeWorktree: 7 };

test.runIf(scaled(true, false)).for(Object.entries(MIDWAY))(
  'a kill midway through %s loses nothing',
  async ([kind, writes]) => {
    expect(await killOnce(kind, { writes })).toBeUndefined();
  },
);

test.runIf(scaled(false, true)).for(Object.keys(TRIALS))(
  'a kill before each write of %s, or at any moment, loses nothing',
  { timeout: 3_600_000 },
  async (kind) => {
    let writes = 0;
    let usualMs;
    while ((usualMs = await killOnce(kind, { writes })) === undefined) writes++;
    const random = randomFor(kind);
    const timed = Number(process.env.STRESS_HOMES ?? 10);
    for (let count = 0; count < timed; count++) await killOnce(kind, { ms: random.next() * usualMs });
    printCounts(`kills in ${kind}`, { before_each_write: writes, timed });
  },
);
