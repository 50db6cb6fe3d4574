import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scaled } from '../../testing/scale.ts';
import { Sandbox, STARTER } from './testing/sandbox.ts';

// Few names, so that files, links and folders keep taking each other's place.
const pathOf = (...names: string[]) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
const editsOf = (path: fc.Arbitrary<string>, text: fc.Arbitrary<string>) =>
  fc.array(
    fc.record({
      kind: fc.constantFrom('write', 'write', 'write', 'remove', 'link', 'folder', 'rename'),
      path,
      other: path,
      text,
      mode: fc.constantFrom(0o644, 0o755, 0o600),
    }),
    { minLength: 1, maxLength: 6 },
  );
const historyOf = (edits: fc.Arbitrary<unknown>) =>
  fc.array(
    fc.record({
      edits,
      byAgent: fc.constantFrom(true, true, true, false),
      restore: fc.option(fc.nat(), { freq: 3 }),
    }),
    {
      minLength: 4,
      maxLength: 7,
    },
  );

/** Removes whatever is at the path or in the way of it. */
function clear(root: string, path: string): string {
  const names = path.split('/');
  for (let depth = 1; depth < names.length; depth++) {
    const folder = join(root, ...names.slice(0, depth));
    if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) fs.unlinkSync(folder);
    fs.mkdirSync(folder, { recursive: true });
  }
  const place = join(root, path);
  const stats = fs.lstatSync(place, { throwIfNoEntry: false });
  if (stats?.isDirectory()) fs.rmSync(place, { recursive: true });
  else if (stats) fs.unlinkSync(place);
  return place;
}

function edit(box: Sandbox, { kind, path, other, text, mode }): void {
  const present = box.picture();
  const parked = join(box.folder, 'parked');
  const renaming = kind === 'rename' && other in present;
  if (renaming) fs.renameSync(join(box.worktree, other), parked);
  const inPlace = kind === 'write' && present[path]?.startsWith('file');
  const place = inPlace ? join(box.worktree, path) : clear(box.worktree, path);
  if (renaming) fs.renameSync(parked, place);
  if (kind === 'link') fs.symlinkSync(other, place);
  if (kind === 'folder') fs.mkdirSync(place, mode | 0o100);
  if (kind === 'write') {
    fs.writeFileSync(place, text);
    fs.chmodSync(place, mode);
  }
}

test('every checkpoint and undo point restores exactly: by default if the thread was alone, and else with Exact', async () => {
  const edits = editsOf(pathOf('app', 'one.txt', 'é *'), fc.constantFrom('', 'a\n', 'b\n', 'a\r\n', '\0'));
  const property = fc.asyncProperty(historyOf(edits), async (history) => {
    await using box = await Sandbox.with();
    const points = [];
    let alone = true;
    for (const { edits, byAgent, restore } of history) {
      const work = () => edits.forEach((each) => edit(box, each));
      if (byAgent || points.length === 0) {
        points.push({ picture: box.picture(), ...(await box.start()) });
        await box.step(points.at(-1), work);
      } else {
        work();
        alone = false;
      }
      if (restore === null) continue;
      const target = points[restore % points.length];
      points.push({ picture: box.picture(), ...(await box.restore(target, { exact: !alone })) });
      expect(box.picture()).toEqual(target.picture);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: scaled(5, 40), endOnFailure: true });
});

test('whatever happens to the ignore rules, undo and rollback give back every file', async () => {
  const rules = fc.constantFrom('', 'app\n', 'out/\n', '*\n', 'out\n!app\n', '.gitignore\n');
  const property = fc.asyncProperty(
    historyOf(editsOf(pathOf('app', 'out', '.gitignore'), rules)),
    async (history) => {
      await using box = await Sandbox.with(`${STARTER}; put .gitignore out; put out/app`);
      const turns = [];
      for (const { edits, byAgent, restore } of history) {
        turns.push(await box.start());
        await box.step(turns.at(-1), () => edits.forEach((each) => edit(box, each)));
        if (restore === null) continue;
        const worked = box.picture();
        const exact = restore % 3 === 0;
        const rewind = await box.begin(turns[restore % turns.length], { exact });
        if (byAgent) {
          await box.engine.commitRestore(box.worktree);
          await box.restore(rewind, { exact });
        } else await box.engine.rollBack(box.worktree);
        expect(box.picture()).toEqual(worked);
      }
    },
  );
  await fc.assert(property, { seed: 2, numRuns: scaled(5, 40), endOnFailure: true });
});
