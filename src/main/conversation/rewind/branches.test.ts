import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from '../../testing/home.ts';
import { scaled } from '../../testing/scale.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { turns, writeThread } from '../../testing/write-thread.ts';
import { CheckpointStore } from '../../workspace/checkpoints/snapshots/store.ts';
import { historySince } from '../../workspace/checkpoints/ownership/history.ts';
import { excerptOfBranch, listBranches, switchersOf } from './branches.ts';
import { eraseRewound } from './erase.ts';
import { previewRewind } from './preview.ts';
import { rewindThread } from './rewind.ts';
import { exists, rewind, run, undo, write } from './testing/work.ts';

const branches = (world, id) => world.core.threads.read(id, listBranches);
const idOf = async (world, id, text: string) =>
  (await branches(world, id)).find(({ prompt }) => prompt.includes(text)).id;
const switchTo = async (world, id, text: string, rest = {}) =>
  rewindThread(world.core, id, { branch: await idOf(world, id, text), ...rest });
const prompts = async (world, id) =>
  (await world.messages(id)).flatMap(({ role, text }) => (role === 'user' ? text : []));
const storeOf = (world) =>
  join(
    world.home,
    'checkpoints',
    readdirSync(join(world.home, 'checkpoints')).find((name) => !name.endsWith('.lock')),
  );
const storedObjects = (world) =>
  execFileSync('git', ['--git-dir', storeOf(world), 'cat-file', '--batch-all-objects', '--batch']).toString();

/** A turn of the plain model. `visited` orders the leaves by when they were last left. */
interface Node {
  prompt: string;
  files: Record<string, string>;
  parent?: Node;
  children: Node[];
  visited: number;
}
const pathTo = (node: Node): Node[] => (node.parent ? [...pathTo(node.parent), node] : []);
const leavesOf = (node: Node): Node[] =>
  node.children.length > 0 ? node.children.flatMap(leavesOf) : [node];

test.for(scaled([1], [1, 2, 3, 4, 5, 6]))(
  'turns, rewinds, switches and erasures keep to a plain tree (seed %i)',
  async (seed, { world }) => {
    world.commit({ shared: 'start\n' });
    const root: Node = { prompt: '', files: { shared: 'start\n' }, children: [], visited: 0 };
    let [at, id] = [root, null];
    /** Where a leaf's own turns begin. */
    const startOf = (leaf: Node): Node =>
      leaf.parent !== root && leaf.parent !== at && leaf.parent.children.length === 1
        ? startOf(leaf.parent)
        : leaf;
    const kinds = fc.constantFrom(
      'turn',
      'turn',
      'turn',
      'rewind',
      'rewind',
      'switch',
      'switch',
      'erase',
      'mine',
    );
    const steps = fc.sample(fc.tuple(kinds, fc.nat()), { seed, numRuns: 45 });
    let mine = '';

    for (const [time, [kind, pick]] of steps.entries()) {
      const hidden = leavesOf(root).filter((leaf) => leaf !== at);
      const leaf = hidden[pick % hidden.length];
      at.visited = time;
      if (kind === 'turn' || !id) {
        const [prompt, name] = [`<${time}>`, ['shared', 'a', 'b'][pick % 3]];
        world.model.reply({ call: 'read', input: { path: name } });
        world.model.reply(write(name, `${prompt}\n`));
        ({ id } = await world.say(prompt, { thread: id }));
        const node = {
          prompt,
          files: { ...at.files, [name]: `${prompt}\n` },
          parent: at,
          children: [],
          visited: time,
        };
        at.children.push(node);
        at = node;
      } else if (kind === 'mine') {
        world.write({ mine: (mine += 'x') });
      } else if (kind === 'rewind' && at !== root) {
        const path = pathTo(at);
        await rewind(world, id, (pick % path.length) + 1);
        at = path[pick % path.length].parent;
      } else if (kind === 'switch' && leaf) {
        await switchTo(world, id, startOf(leaf).prompt);
        at = leaf;
      } else if (kind === 'erase' && leaf) {
        const start = startOf(leaf);
        const branch = await idOf(world, id, start.prompt);
        const hiddenIds = async () =>
          (await branches(world, id)).flatMap((row) => (row.current ? [] : row.id));
        const others = (await hiddenIds()).filter((other) => other !== branch);
        await eraseRewound(world.core, id, { withForks: false, branch });
        expect((await hiddenIds()).sort(), `step ${time}`).toEqual(others.sort());
        start.parent.children.splice(start.parent.children.indexOf(start), 1);
        expect(filesHolding(world.home, start.prompt), `step ${time}`).toEqual([]);
        expect(storedObjects(world), `step ${time}`).not.toContain(start.prompt);
      }

      const names = readdirSync(world.project).filter((name) => name !== '.git');
      expect(Object.fromEntries(names.map((name) => [name, world.read(name)])), `step ${time}`).toEqual({
        ...at.files,
        ...(mine && { mine }),
      });
      expect(await prompts(world, id)).toEqual(pathTo(at).map(({ prompt }) => prompt));
      const rows = await branches(world, id);
      if (rows.length === 0) continue;
      const expected = leavesOf(root).map((each) => [
        startOf(each).prompt,
        pathTo(startOf(each)).length,
        each === at,
      ]);
      expect(rows.map(({ prompt, from_turn, current }) => [prompt, from_turn, current]).sort()).toEqual(
        expected.sort(),
      );
      const latestUnder = (node?: Node) => {
        const [latest] = node ? leavesOf(node).sort((a, b) => b.visited - a.visited) : [];
        return latest ? rows.find(({ prompt }) => prompt === startOf(latest).prompt).id : null;
      };
      expect(
        await world.core.threads.read(id, (thread) => switchersOf(thread, 1, pathTo(at).length)),
      ).toEqual(
        pathTo(at).flatMap((node, depth) => {
          const { children } = node.parent;
          const place = children.indexOf(node);
          const [previous, next] = [children[place - 1], children[place + 1]].map(latestUnder);
          return children.length > 1
            ? { turn: depth + 1, index: place + 1, count: children.length, previous, next }
            : [];
        }),
      );
    }
  },
);

test('a switch merges around the user’s lines, is previewed, and can be undone', async ({ world }) => {
  const lines = 'one\n\n\n\n\nlast\n';
  world.commit({ f: lines });
  const id = await run(world, 'sed -i s/one/first/ f; mkdir d; touch d/x');
  await rewind(world, id, 1);
  await run(world, 'sed -i s/one/second/ f', id);
  world.write({ f: world.read('f').replace('last', 'mine') });

  const preview = await previewRewind(world.core, id, { branch: await idOf(world, id, 'first') });
  expect(preview.changes.map(({ path }) => path)).toEqual(['d/x', 'f']);
  await switchTo(world, id, 'first', { previewed: preview.digests });
  expect([world.read('f'), exists(world, 'd/x')]).toEqual(['first\n\n\n\n\nmine\n', true]);
  await expect(switchTo(world, id, 'first')).rejects.toThrow('already');
  await undo(world, id);
  expect([world.read('f'), exists(world, 'd')]).toEqual(['second\n\n\n\n\nmine\n', false]);
});

test('a branch keeps its files through a visit by the chat alone, and one left so has them too', async ({
  world,
}) => {
  const id = await run(world, 'echo first > f');
  await rewind(world, id, 1, { scope: 'chat' });
  await run(world, 'echo second > f', id);
  await switchTo(world, id, 'first');
  expect(world.read('f')).toBe('first\n');
  await switchTo(world, id, 'second', { scope: 'chat' });
  await switchTo(world, id, 'first', { scope: 'chat' });
  await switchTo(world, id, 'second');
  expect(world.read('f')).toBe('second\n');
});

test('what a step rewind hides is a branch of that turn', async ({ world }) => {
  world.model.reply(write('a', 'a'));
  world.model.reply(write('b', 'b'));
  const { id } = await world.say('Write two');
  const step = (await world.messages(id)).findLast(({ role }) => role === 'tool').seq;
  await rewind(world, id, 1, { step });
  const rows = await branches(world, id);
  expect(rows).toMatchObject(
    [false, true].map((current) => ({ prompt: 'Write two', from_turn: 1, current })),
  );
  await rewindThread(world.core, id, { branch: rows[0].id });
  expect([exists(world, 'b'), (await world.messages(id)).at(-1).text]).toEqual([true, 'Done.']);
});

test('search finds what a branch holds only when asked to, and names the branch', async ({ world }) => {
  world.model.reply('The capybara answer');
  const { id } = await world.say('Question', { project: null });
  await rewind(world, id, 1, { scope: 'chat' });
  await world.say('Another', { thread: id, project: null });
  const search = async (rest = {}) =>
    (await world.core.picker.search({ query: 'capybara', complete: true, ...rest })).items;
  expect(await search()).toEqual([]);
  const [{ branch, seq }] = await search({ branches: true });
  expect(await world.core.threads.read(id, (thread) => excerptOfBranch(thread, branch, seq))).toMatchObject([
    { text: 'The capybara answer' },
  ]);
  await rewindThread(world.core, id, { branch });
  expect(await search({ branches: true })).toEqual([expect.not.objectContaining({ branch })]);
});

test('a switch reads the two branches, and none of those between', async ({ world }) => {
  const id = await run(world, 'echo 0 > f');
  const { seq } = await rewind(world, id, 1);
  for (let version = 1; version <= 6; version++) {
    await run(world, `echo ${version} > f`, id);
    if (version < 6) await rewind(world, id, 1);
  }
  const { undo_point } = world.events(id).find((event) => event.seq === seq).files;
  const [{ work }] = await historySince(new CheckpointStore(storeOf(world)), id, [{ seq, undo_point }]);
  expect(work.files).toHaveLength(2);
  const markers = await world.core.threads.read(id, (thread) =>
    thread
      .after(0)
      .filter(({ type }) => type === 'rewind')
      .toArray(),
  );
  expect(markers).toHaveLength(1);
});

test('the id of an erased branch passes to no other', async ({ world }) => {
  writeThread(world.home, 't', turns(2));
  for (const text of ['Second', 'Third']) {
    await rewind(world, 't', 2, { scope: 'chat' });
    await world.say(text, { thread: 't', project: null });
  }
  const [first, ...others] = await branches(world, 't');
  const erase = () => eraseRewound(world.core, 't', { withForks: false, branch: first.id });
  await erase();
  await expect(erase()).rejects.toThrow('no branch');
  expect(await branches(world, 't')).toEqual(others);
});
