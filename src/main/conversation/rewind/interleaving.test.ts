// Two threads, in two processes, and a person edit at random among rewinds, undos and deletes.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from '../../testing/home.ts';
import { scaled } from '../../testing/scale.ts';
import { deleteThread } from '../delete-thread.ts';
import { rewindThread } from './rewind.ts';
import { read, runHeld, write } from './testing/work.ts';

const KINDS = [
  'tool',
  'tool',
  'command',
  'command',
  'rename',
  'person',
  'person',
  'overlap',
  'rewind',
  'rewind',
  'rewind',
  'undo',
  'undo',
  'delete',
];
const action = fc.record({
  kind: fc.constantFrom(...KINDS),
  who: fc.constantFrom(0, 1),
  file: fc.constantFrom('a', 'a', 'b', 'c'),
  at: fc.nat(20),
});

test('no line is ever lost that was not the rewound thread’s, and none of its own stays unnamed', async ({
  world,
}) => {
  const homes = [world.core, world.reopen()];
  const seen = { removed: 0, merged: 0, kept: 0 };
  let runs = 0;

  const property = fc.asyncProperty(fc.array(action, { minLength: 10, maxLength: 16 }), async (actions) => {
    const project = join(world.root, `project ${runs++}`);
    mkdirSync(project);
    for (const name of ['a', 'b']) writeFileSync(join(project, name), `start ${name} 1\nstart ${name} 2\n`);
    const linesOf = (name) =>
      existsSync(join(project, name)) ? (readFileSync(join(project, name), 'utf8').match(/.+\n/g) ?? []) : [];
    const everyLine = () => new Set(readdirSync(project).flatMap(linesOf));
    // Lines that a rewind to the start has kept and named. They are older than the next first turn.
    const outlived = new Set();
    const threads = [0, 1].map((who) => ({ id: null, name: `thread ${who}`, via: homes[who] }));

    for (const [index, { kind, who, file, at }] of actions.entries()) {
      const [thread, other] = [threads[who], threads[1 - who]];
      const options = ({ id, via }) => ({ thread: id, via, project });
      const withLine = (author, turn, name = file) => {
        const lines = linesOf(name);
        return lines.toSpliced(at % (lines.length + 1), 0, `${author} turn ${turn} line ${index}\n`).join('');
      };
      const turnsOf = ({ id, via }) => (id ? via.threads.read(id, ({ summary }) => summary.turns) : 0);
      const turns = await turnsOf(thread);
      const command = `printf '${withLine(thread.name, turns + 1)}' > ${file}`;
      const useTool = async (by, name) => {
        world.model.reply(read(name));
        world.model.reply(write(name, withLine(by.name, (await turnsOf(by)) + 1, name)));
        by.id = (await world.say('Write', options(by))).id;
      };
      const before = everyLine();

      if (kind === 'person') writeFileSync(join(project, file), withLine('person', 0));
      else if (kind === 'tool') await useTool(thread, file);
      else if (kind === 'command' || kind === 'rename') {
        const script = kind === 'rename' ? `mv -n ${file} ${['a', 'b', 'c'][at % 3]}; true` : command;
        thread.id = (await world.say(script, { agent: 'shell', ...options(thread) })).id;
      } else if (kind === 'overlap') {
        const finish = await runHeld(world, command, `${runs} ${index}`, options(thread));
        await useTool(other, at % 2 ? file : 'b');
        thread.id = await finish();
      } else if (kind === 'delete' && thread.id) {
        await deleteThread(thread.via, thread.via.turns, thread.id, { withForks: false });
        expect(everyLine()).toEqual(before);
        Object.assign(thread, { id: null, name: `thread ${who}.${index}` });
      } else if (thread.id) {
        const canUndo = await thread.via.threads.read(thread.id, ({ summary }) => summary.has_rewinds);
        const target =
          kind === 'undo' ? canUndo && { undo: 'latest' } : turns > 0 && { turn: (at % turns) + 1 };
        if (!target) continue;
        const report = await rewindThread(thread.via, thread.id, target);
        const gone = [...before.difference(everyLine())];
        expect(gone.filter((line) => !line.startsWith(`${thread.name} turn`))).toEqual([]);
        if (target.turn === 1) {
          const named = new Set(report.kept.map(({ path }) => path));
          const unnamed = readdirSync(project)
            .filter((name) => !named.has(name))
            .flatMap(linesOf);
          expect(
            unnamed.filter((line) => line.startsWith(`${thread.name} turn`) && !outlived.has(line)),
          ).toEqual([]);
          for (const line of everyLine()) if (line.startsWith(`${thread.name} turn`)) outlived.add(line);
        }
        seen.removed += gone.length;
        seen.kept += report.kept.length;
        seen.merged += report.kept.filter(({ path }) => report.restored.includes(path)).length;
      }
    }
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 14),
    numRuns: Number(process.env.RUNS ?? scaled(6, 40)),
    endOnFailure: true,
  });
  expect(Object.values(seen).every((count) => count > 0)).toBe(true);
});
