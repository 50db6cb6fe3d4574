// Reverts and undos among random turns, in text so repetitive that two diffs of it seldom agree.
import fc from 'fast-check';
import { undo } from '../src/main/conversation/review/act.ts';
import { reviewing } from '../src/main/conversation/review/testing/reviewing.ts';
import { rewind, run } from '../src/main/conversation/rewind/testing/work.ts';
import { expect, test } from '../src/main/testing/home.ts';
import { scaled, SEED } from './support/scale.ts';

const lines = (minLength: number, maxLength: number) =>
  fc.array(fc.constantFrom('{\n', '}\n', '\n', 'a\n', 'b\n', 'c\n', 'd\n', 'e\n'), { minLength, maxLength });
const edits = fc.array(fc.tuple(fc.nat(80), fc.nat(3), lines(0, 4)), { minLength: 2, maxLength: 5 });
const turn = fc.record({
  edits,
  scope: fc.constantFrom('turn', 'thread'),
  hunk: fc.nat(),
  undone: fc.boolean(),
});

test(
  'whatever was reverted, a rewind to the start gives the first bytes',
  { timeout: 600_000 },
  async ({ world }) => {
    let reverts = 0;
    const property = fc.asyncProperty(
      lines(70, 80),
      fc.array(turn, { minLength: 1, maxLength: 3 }),
      async (start, turns) => {
        world.write({ a: start.join('') });
        let id = null;
        for (const { edits, scope, hunk, undone } of turns) {
          const next = world.read('a').split(/(?<=\n)/);
          for (const [at, removed, added] of edits) next.splice(at, removed, ...added);
          world.write({ '../next': next.join('') });
          id = await run(world, 'cp ../next a', id);
          const review = reviewing(world, id, scope);
          if (!(await review.file('a'))) continue;
          const { seq } = await review.revert({ a: [hunk % (await review.diff('a')).hunks.length] });
          reverts++;
          if (!undone) continue;
          await undo(world.core, id, seq);
          expect(world.read('a')).toBe(next.join(''));
        }
        expect(await rewind(world, id, 1)).toMatchObject({ kept: [] });
        expect(world.read('a')).toBe(start.join(''));
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: scaled(2, 100), endOnFailure: true });
    expect(reverts).toBeGreaterThan(0);
  },
);
