// Kills in the work that is done on a store of checkpoints.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { shell } from '../../src/main/conversation/rewind/testing/work.ts';
import { checkpointSettings } from '../../src/main/store/settings/checkpoint-settings.ts';
import { filesHolding, writeFiles } from '../../src/main/testing/sandbox.ts';
import { CheckpointStore } from '../../src/main/workspace/checkpoints/snapshots/store.ts';
import { CHECKPOINTS_ALWAYS_KEPT } from '../../src/shared/limits.ts';
import type { Lane } from './lane.ts';
import { turnWithFiles } from './rewind-trials.ts';
import type { Trials } from './trial.ts';

const FORMAT_1 = fileURLToPath(new URL('../../e2e/homes/format-1', import.meta.url));
const EVICTED_TURNS = 2;

async function expectStoresSound(lane: Lane): Promise<void> {
  expect((await lane.home.checkpoints.verify()).filter(({ problem }) => problem)).toEqual([]);
}

/** Copies the thread `work` and its store from the format 1 home, for a project at `root`. */
function copyFormat1({ home }: Lane, root: string): void {
  const [old] = CheckpointStore.all(join(FORMAT_1, 'checkpoints'));
  const { folder } = CheckpointStore.of(home.paths.checkpoints, root);
  const [from, to] = [old.describe().worktree, root].map((path) => JSON.stringify(path));
  const relocated = (path: string) => readFileSync(path, 'utf8').replaceAll(from, to);
  cpSync(old.folder, folder, { recursive: true });
  cpSync(join(FORMAT_1, 'threads', 'blobs'), home.paths.blobs, { recursive: true });
  writeFiles(folder, { 'worktree.json': relocated(old.path('worktree.json')) });
  writeFiles(home.paths.threads, { 'work.jsonl': relocated(join(FORMAT_1, 'threads', 'work.jsonl')) });
  writeFiles(root, { 'greeting.txt': 'Hello, Clew\n' });
  execFileSync('git', ['init', '-q', root]);
}

export const STORE_TRIALS: Trials = {
  async pack(lane) {
    // The second packing merges a pack with loose objects.
    await lane.say(null, 'Hello', lane.sandbox.project);
    await lane.run('pack', {});
    const { id, after, rewound } = await turnWithFiles(lane);
    await lane.run('rewind', { id, turn: 2 });
    return {
      input: {},
      async judge(state) {
        expect(state).toEqual(rewound);
        await expectStoresSound(lane);
        await lane.run('undo', { id });
        expect(await lane.observe()).toEqual(after);
        expect(await lane.run('pack', {})).toEqual({ problems: [] });
        await lane.run('rewind', { id, turn: 2 });
        expect(await lane.observe()).toEqual(rewound);
        return id;
      },
    };
  },

  async evict(lane) {
    const root = join(lane.sandbox.root, lane.word());
    writeFiles(root, { 'count.txt': '0\n' });
    let id = null;
    for (let turn = 1; turn <= EVICTED_TURNS + 1; turn++) {
      lane.sandbox.model.reply(shell(`echo ${turn} > count.txt`));
      id = await lane.say(id, 'Count', root);
    }
    for (let seq = 1; seq <= CHECKPOINTS_ALWAYS_KEPT; seq++)
      await lane.home.checkpoints.checkpoint({ root, thread: 'newer', seq, prompt_seq: seq });
    const limit = (max_gb: number) => checkpointSettings(lane.home.settings).update(() => ({ max_gb }));
    // Closing a home that has used the store would evict too.
    await lane.restart();
    await limit(1e-9);
    const kept = async (thread = id) => (await lane.home.checkpoints.list({ root, thread })).length;
    return {
      input: {},
      async judge(_state, { finished }) {
        await expectStoresSound(lane);
        const left = await kept();
        expect(left).toBeGreaterThan(0);
        if (finished) expect(left).toBe(1);
        // The oldest that is still listed.
        const turn = EVICTED_TURNS + 2 - left;
        await lane.run('rewind', { id, turn, scope: 'files' });
        expect(readFileSync(join(root, 'count.txt'), 'utf8')).toBe(`${turn - 1}\n`);
        expect(await lane.run('evict', {})).toEqual({ problems: [] });
        expect([await kept(), await kept('newer')]).toEqual([1, CHECKPOINTS_ALWAYS_KEPT]);
        await lane.run('undo', { id });
        expect(readFileSync(join(root, 'count.txt'), 'utf8')).toBe(`${EVICTED_TURNS + 1}\n`);
        await limit(2);
        await lane.home.checkpoints.forget({ thread: 'newer', keepPrompts: [] });
        await lane.run('delete', { id });
      },
    };
  },

  async migrate(lane) {
    const [id, root] = ['work', join(lane.sandbox.root, lane.word())];
    copyFormat1(lane, root);
    const read = (name: string) => readFileSync(join(root, name), 'utf8');
    return {
      input: { id, root },
      async judge() {
        await expectStoresSound(lane);
        await lane.run('undo', { id });
        expect(read('rewound.txt')).toBe('only copy\n');
        expect(await lane.run('rewind', { id, turn: 1 })).toMatchObject({ removed: ['rewound.txt'] });
        expect(read('greeting.txt')).toBe('Hello, world\n');
        await lane.run('delete', { id });
      },
    };
  },

  async rescue(lane) {
    const { word } = lane;
    const root = join(lane.sandbox.root, word());
    const theirs = { 'one.txt': word(), 'notes/two.txt': word(), 'nested/.git/unpushed': word() };
    writeFiles(root, { 'a.txt': 'Before' });
    lane.sandbox.model.reply(shell('echo After > a.txt'));
    const id = await lane.say(null, 'Change it', root);
    execFileSync('git', ['init', '-q', '--template=', join(root, 'nested')]);
    writeFiles(root, theirs);
    await lane.run('exact', { id, turn: 1 });
    expect(Object.keys(theirs).filter((path) => existsSync(join(root, path)))).toEqual([]);
    return {
      input: { id },
      async judge(state, { finished }) {
        if (finished) expect(state.threads[id]).toBeUndefined();
        if (state.threads[id]) await lane.run('delete', { id });
        const { rescued, checkpoints } = lane.home.paths;
        for (const [path, text] of Object.entries(theirs))
          expect(filesHolding(rescued, text)).toEqual([expect.stringContaining(join(path))]);
        const stores = readdirSync(checkpoints).filter((name) => !name.endsWith('.lock'));
        expect(stores.filter((name) => name.startsWith(`${basename(root)}-`))).toEqual([]);
      },
    };
  },
};
