import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe } from 'vitest';
import { CAN_COUNT_READS, countReads } from '../../testing/count-reads.ts';
import { expect, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { logText, prompt, turns, writeThread } from '../../testing/write-thread.ts';
import { rangesThrough } from './ranges.ts';
import { KEPT_RANGES } from './summary.ts';

const texts = (entries) => entries.map((entry) => entry.text ?? entry.type);

/** Reads once, so that the sidecars are on disk. */
async function index({ core }, id) {
  await core.threads.read(id, () => undefined);
  await core.threads.idle();
}

/** Each round adds some turns, and then hides that many events from the end. */
function rewound(rounds: [turns: number, hidden: number][]) {
  const events = [];
  let [visible, revision] = [[], 1];
  for (const [count, hidden] of rounds) {
    const last = events.push(...turns(count));
    visible = rangesThrough([...visible, [revision, last]], last - hidden);
    revision = events.push({ type: 'rewind', scope: 'chat', visible, was_visible: [] });
  }
  const last = events.push(...turns(1));
  return { events, ranges: [...visible, [revision, last]] };
}

test('pages run both ways from any anchor', async ({ world }) => {
  writeThread(world.home, 't', turns(200));
  const page = (anchor) => world.core.threads.read('t', (thread) => thread.page(anchor, 2));
  expect(await page('end')).toMatchObject({
    entries: [{ text: 'Question 200', turn: 200 }, { seq: 400 }],
    has_older: true,
    has_newer: false,
  });
  expect(await page({ turn: 1 })).toMatchObject({
    entries: [{ seq: 1 }, { seq: 2 }],
    has_older: false,
    has_newer: true,
  });
  expect(texts((await page({ turn: 137 })).entries)).toEqual(['Question 137', 'Answer 137']);
  expect(texts((await page({ before: 3 })).entries)).toEqual(['Question 1', 'Answer 1']);
  expect(texts((await page({ after: 399 })).entries)).toEqual(['Answer 200']);
  expect(texts((await page({ around: 101 })).entries)).toEqual(['Answer 50', 'Question 51']);
  const firstAndLast = (around) =>
    world.core.threads.read('t', (thread) =>
      thread
        .page({ around }, 8)
        .entries.map(({ seq }) => seq)
        .filter((_, at) => at % 7 === 0),
    );
  expect(await Promise.all([1, 101, 400].map(firstAndLast))).toEqual([
    [1, 8],
    [99, 106],
    [393, 400],
  ]);
});

test('after many rewinds, with gaps in the numbers, every anchor shows what a plain list would', async ({
  world,
}) => {
  const rounds = fc.array(fc.tuple(fc.integer({ min: 2, max: 4 }), fc.constantFrom(0, 2, 2, 4, 11)), {
    minLength: KEPT_RANGES - 2,
    maxLength: 3 * KEPT_RANGES,
    size: 'max',
  });
  let run = 0;
  const property = fc.asyncProperty(rounds, fc.uniqueArray(fc.nat(150)), async (shape, gaps) => {
    const { events, ranges } = rewound(shape);
    const kept = events
      .map((event, at) => ({ ...event, seq: at + 1 }))
      .filter(({ type, seq }) => type === 'rewind' || !gaps.includes(seq));
    const shown = kept.map(({ seq }) => seq).filter((seq) => ranges.some(([a, b]) => a <= seq && seq <= b));
    const id = `t${run++}`;
    writeFiles(world.home, { [`threads/${id}.jsonl`]: logText(kept) });
    await index(world, id);
    for (let seq = 0; seq <= events.length + 1; seq++) {
      await world.core.threads.read(id, (thread) => {
        const seqs = (anchor) => thread.page(anchor, 3).entries.map((entry) => entry.seq);
        expect(seqs({ after: seq })).toEqual(shown.filter((other) => other > seq).slice(0, 3));
        expect(seqs({ before: seq })).toEqual(shown.filter((other) => other < seq).slice(-3));
        expect(thread.isVisible(seq) && thread.at(seq) !== undefined).toBe(shown.includes(seq));
      });
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 12 });
});

test('a rewind that rots unseen falls back to the one before, and hides nothing more', async ({ world }) => {
  const { events } = rewound(Array(KEPT_RANGES + 2).fill([3, 2]));
  writeThread(world.home, 't', events);
  const { log } = world.core.threads.files('t');
  utimesSync(log, 1000, 1000);
  await index(world, 't');
  writeFileSync(log, readFileSync(log, 'utf8').replace(/(.*)"rewind"/s, '$1"rewind!'));
  utimesSync(log, 1000, 1000);
  await world.core.threads.read('t', (thread) => {
    const ranges = thread.visibleRanges;
    expect(thread.summary.damaged_lines).toBe(1);
    expect(ranges.at(-1)).toEqual([thread.summary.revision, events.length]);
  });
});

describe.skipIf(!CAN_COUNT_READS)('however long and often rewound the log', () => {
  async function longLog(world) {
    const { events } = rewound([[20_000, 10], ...Array(500).fill([12, 2])]);
    writeThread(world.home, 't', events);
    await index(world, 't');
    await world.core.picker.close();
    return world.core.threads;
  }

  test('its end takes a few reads, of no more than a short log would', async ({ world }) => {
    const threads = await longLog(world);
    const { bytes, calls } = await countReads(() =>
      threads.read('t', (thread) => expect(thread.page('end', 50).entries).toHaveLength(50)),
    );
    expect(calls).toBeLessThan(10);
    expect(bytes).toBeLessThan(80_000);
    expect(statSync(threads.files('t').meta).size).toBeLessThan(2000);
  });

  test('a jump and an append cost what they show', async ({ world }) => {
    const threads = await longLog(world);
    const { bytes } = await countReads(async () => {
      const page = await threads.read('t', (thread) => thread.page({ turn: 9000 }, 50));
      expect(page.entries[0].text).toBe('Question 9000');
      await threads.annotate('t', prompt('One more'));
    });
    expect(bytes).toBeLessThan(statSync(threads.files('t').log).size / 20);
  });
});
