// The agent and the user only ever add lines, in any order with Apply, Bring, rewinds and undos.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createWorld } from '../../testing/home.ts';
import { scaled } from '../../testing/scale.ts';
import { undoMove } from '../move-files.ts';
import { numbered } from '../review/testing/reviewing.ts';
import { eraseRewound } from '../rewind/erase.ts';
import { rewind, undo } from '../rewind/testing/work.ts';
import { applyWorktree, bringProjectIn, previewApply, undoApply } from './apply.ts';
import { startWorktree } from './testing/worktree.ts';

const KINDS = ['agent', 'agent', 'user', 'user', 'apply', 'apply', 'bring', 'bring'];
const TAKING_BACK = ['rewind', 'exact', 'undo rewind', 'undo apply', 'undo move', 'erase'];
const Step = fc.record({
  kind: fc.constantFrom(...KINDS, ...TAKING_BACK),
  file: fc.constantFrom('a', 'a', 'b'),
  place: fc.integer({ min: 0, max: 3 }),
});

/** Orders that chance seldom finds. */
const EXAMPLES = [
  'user:1, bring, agent, undo move, exact, undo move, agent, undo rewind',
  'agent:3, agent, user, bring, apply:1, rewind:1, undo apply',
].map((steps) => [
  steps.split(', ').map((step) => {
    const [kind, place = 0] = step.split(':');
    return { kind, file: 'a', place: Number(place) };
  }),
]);

/** There may be nothing to undo or to erase. */
const ifPossible = (action: Promise<unknown>) =>
  action.catch((error) => expect(['unavailable', 'not_found']).toContain(error.code));

async function play(world, steps) {
  world.commit({ a: numbered(20), b: numbered(20) });
  const { id, run } = await startWorktree(world);
  const inProject = (pattern) => (world.read('a') + world.read('b')).match(pattern) ?? [];
  const moves: number[] = [];

  async function apply(again: boolean) {
    const before = inProject(/^user .*/gm);
    const { replacing, discarding } = await previewApply(world.core, id, { again });
    if (replacing.length + discarding.length > 0) return;
    const { seq } = await applyWorktree(world.core, id, { again });
    if (seq !== null) moves.push(seq);
    expect(inProject(/^user .*/gm)).toEqual(expect.arrayContaining(before));
    expect(inProject(/^[<=>]{7}/gm)).toEqual([]);
  }

  for (const [count, { kind, file, place }] of steps.entries()) {
    const anchor = `line ${place * 5 + 1}`;
    const turns = await world.core.threads.read(id, ({ summary }) => summary.turns);
    if (kind === 'agent') await run(`sed -i '/^${anchor}$/a agent ${count}' ${file}`);
    if (kind === 'user')
      world.write({ [file]: world.read(file).replace(`${anchor}\n`, `${anchor}\nuser ${count}\n`) });
    if (kind === 'apply') await apply(place === 0);
    if (kind === 'bring') {
      const { marked } = await bringProjectIn(world.core, id);
      const last = world.events(id).at(-1);
      if (last.type === 'move') moves.push(last.seq);
      if (marked.length > 0) await run("sed -i '/^[<=>]/d' a b");
    }
    if (['rewind', 'exact'].includes(kind) && turns > 1)
      await rewind(world, id, Math.max(2, turns - place), { exact: kind === 'exact' });
    if (kind === 'undo rewind') await ifPossible(undo(world, id));
    if (kind === 'undo apply') await ifPossible(undoApply(world.core, id));
    if (kind === 'undo move' && moves.length > 0)
      await ifPossible(
        undoMove(world.core, id, moves.at(-1 - (place % moves.length))).then(
          ({ event }) => event && moves.push(event.seq),
        ),
      );
    if (kind === 'erase') await ifPossible(eraseRewound(world.core, id, { withForks: false }));
  }
  await apply(true);
}

test('an Apply that gives no warning takes out no line of the user’s, and writes no marker', () =>
  fc.assert(
    fc.asyncProperty(fc.array(Step, { minLength: 4, maxLength: 14, size: 'max' }), async (steps) => {
      const world = await createWorld();
      await play(world, steps).finally(world.cleanUp);
    }),
    { seed: 7, numRuns: scaled(5, 200), examples: EXAMPLES },
  ));
