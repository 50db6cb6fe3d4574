// The store against a plain list, while its derived files are spoiled and two processes take turns.
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { eraseRewound } from '../src/main/conversation/rewind/erase.ts';
import { rewindThread } from '../src/main/conversation/rewind/rewind.ts';
import type { Home } from '../src/main/home/open-home.ts';
import { expect, test } from '../src/main/testing/home.ts';
import { prompt, reply } from '../src/main/testing/write-thread.ts';
import { printCounts, scaled, SEED } from './support/scale.ts';

interface Model {
  turns: string[][];
  /** What an undo would show again. */
  undone?: string[][];
  title?: string;
  /** The sidecars as they once were. */
  earlier: Map<string, Buffer>;
}
type Step = (model: Model, home: Home, id: string, number: number) => unknown;

const sidecarOf = ({ threads }: Home, id: string, number: number) =>
  threads.files(id)[number % 2 ? 'meta' : 'offsets'];

const spoil =
  (change: (bytes: Buffer, number: number) => Buffer): Step =>
  (_model, home, id, number) => {
    const path = sidecarOf(home, id, number);
    if (existsSync(path)) writeFileSync(path, change(readFileSync(path), number >> 1));
  };

const STEPS: Record<string, Step> = {
  async turn(model, { threads }, id, number) {
    const turn = [
      `Ask ${number}`,
      ...Array(number % 3).fill(`Tell\u2028${number} ${'é'.repeat(number % 400)}`),
    ];
    await using writer = await threads.write(id);
    for (const [at, text] of turn.entries()) await writer.append(at === 0 ? prompt(text) : reply(text));
    model.turns = [...model.turns, turn];
  },
  async rewind(model, home, id, number) {
    if (model.turns.length === 0) return;
    const kept = number % model.turns.length;
    await rewindThread(home, id, { turn: kept + 1, scope: 'chat', keep: [] });
    [model.undone, model.turns] = [model.turns, model.turns.slice(0, kept)];
  },
  async undo(model, home, id) {
    if (!model.undone) return expect(rewindThread(home, id, { undo: 'latest' })).rejects.toThrow('no rewind');
    await rewindThread(home, id, { undo: 'latest' });
    [model.undone, model.turns] = [model.turns, model.undone];
  },
  async erase(model, home, id) {
    if (model.undone) await eraseRewound(home, id, { withForks: false });
    model.undone = undefined;
  },
  rename: (model, { threads }, id, number) =>
    threads.annotate(id, { type: 'title', title: (model.title = `Title ${number}`) }),
  tear: (_model, { threads }, id) => appendFileSync(threads.files(id).log, '{"seq":9'),
  remove: (_model, home, id, number) => rmSync(sidecarOf(home, id, number), { force: true }),
  cut: spoil((bytes, number) => bytes.subarray(0, number % (bytes.length + 1))),
  garble: spoil((bytes, number) => bytes.map((byte, at) => (at === number % bytes.length ? byte ^ 1 : byte))),
  /** A sidecar that still parses. */
  miscount: spoil((bytes) =>
    Buffer.from(bytes.toString('latin1').replace(/"(next_seq|turns)": \d+/g, '"$1": 1'), 'latin1'),
  ),
  /** Puts back an earlier state of a sidecar, and keeps the present one for later. */
  revert({ earlier }, home, id, number) {
    const path = sidecarOf(home, id, number);
    const old = earlier.get(path);
    if (existsSync(path)) earlier.set(path, readFileSync(path));
    if (old) writeFileSync(path, old);
  },
};

async function expectSame({ turns, title }: Model, home: Home, id: string, number: number) {
  await home.threads.read(id, (thread) => {
    const textsOf = (entries) => [...entries].flatMap((entry) => entry.text ?? []);
    expect(textsOf(thread.after(0))).toEqual(turns.flat());
    expect(thread.detail).toMatchObject({ turn_count: turns.length, message_count: turns.flat().length });
    if (title ?? turns[0]) expect(thread.thread.title).toBe(title ?? turns[0][0]);
    expect(turns.map((_, at) => thread.prompt(at + 1).text)).toEqual(turns.map(([text]) => text));

    const limit = 1 + (number % 5);
    let page = thread.page('end', limit);
    const entries = [...page.entries];
    while (page.has_older)
      entries.unshift(...(page = thread.page({ before: entries[0].seq }, limit)).entries);
    expect(textsOf(entries)).toEqual(turns.flat());
  });
}

test(
  'the store shows what a plain list would, whatever befalls its sidecars',
  { timeout: 600_000 },
  async ({ world }) => {
    const homes = [world.core, world.reopen()];
    const step = fc.tuple(
      fc.constantFrom('turn', 'turn', 'turn', ...Object.keys(STEPS)),
      fc.nat(99_999),
      fc.nat(1),
    );
    const counts = { runs: 0, steps: 0 };
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 40, size: 'max' }), async (steps) => {
        const id = await world.core.threads.create({ user_id: 'local', agent: 'assistant' });
        const model: Model = { turns: [], earlier: new Map() };
        for (const [name, number, which] of steps) {
          await homes[which].threads.idle();
          await STEPS[name](model, homes[which], id, number);
          await homes[which].threads.idle();
          await expectSame(model, homes[1 - which], id, number);
          await homes[1 - which].threads.idle();
        }
        await STEPS.turn(model, world.core, id, 0);
        const numbers = world.events(id).map(({ seq }) => seq);
        expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b));
        counts.runs++;
        counts.steps += steps.length;
      }),
      { seed: SEED, numRuns: scaled(8, 100) },
    );
    printCounts('store model', counts);
  },
);
