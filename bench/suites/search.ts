// The picker cache in process: searching beside ripgrep on the same logs, listing, and building the text index.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { openHome, type Home } from '../../src/main/home/open-home.ts';
import { LOCAL_USER } from '../../src/shared/ids.ts';
import { SEARCH_PAGE } from '../../src/shared/search.ts';
import { count, type Context, measured, race, type Row } from '../harness.ts';
import { generateThreads, RARE_WORD, writeHistory } from '../search/history.ts';
import { logsHolding } from '../search/ripgrep.ts';

const FRAME_MS = 16;
const QUERIES = {
  'a rare word': RARE_WORD,
  'a common word': 'function',
  'the commonest word': 'the',
  'one letter': 'c',
  'two letters of a word': 'co',
  'a phrase': 'of the',
  'a path': 'src/module-42',
  'a version': '1.0.0',
  'a word that is nowhere': 'absentzqword',
  'common words in an order that is nowhere': 'function the of',
};

export default async function* search({ quick, folder }: Context): AsyncIterable<Row> {
  for (const threads of quick ? [100] : [100, 10_000]) {
    await using home = openHome({ env: { CLEW_HOME: join(folder, String(threads)) } });
    const bytes = writeHistory(home.paths.threads, generateThreads(threads));
    const size = `${count(threads)} threads, ${Math.round(bytes / 1e6)} MB`;
    const hasTarget = threads > 100;
    yield* indexing(home, size);
    for (const [kind, phrase] of Object.entries(QUERIES))
      yield await searching(home, phrase, `Search for ${kind}, ${size}`, hasTarget);
    yield* listing(home, threads);
  }
  yield* finding(join(folder, 'long'), quick ? 50 : 4800);
}

async function* indexing({ picker, paths }: Home, size: string): AsyncIterable<Row> {
  const waits: number[] = [];
  async function build() {
    const state = { built: false };
    const built = picker.search({ query: RARE_WORD, complete: true }).finally(() => (state.built = true));
    // How long the thread that answers lists and searches is kept from them.
    for (let last = performance.now(); !state.built; last = performance.now()) {
      await setImmediate();
      waits.push(performance.now() - last);
    }
    assert.notEqual((await built).items.length, 0);
  }
  yield await race({
    name: `Index the text of ${size}`,
    rounds: 3,
    clew: {
      prepare: () => (rmSync(join(paths.cache, '..'), { recursive: true, force: true }), picker.reconcile()),
      run: build,
    },
  });
  yield measured('The longest that a query waits meanwhile', undefined, [
    waits.reduce((a, b) => Math.max(a, b)),
  ]);
}

/** Both must name a full page of threads, or all there are. Clew's must be among ripgrep's, or match by title. */
function searching({ picker, paths }: Home, phrase: string, name: string, hasTarget: boolean): Promise<Row> {
  const ripgrep = () => logsHolding(phrase, paths.threads);
  const holding = new Set(ripgrep().map((path) => basename(path, '.jsonl')));
  return race({
    name,
    rounds: 21,
    target: hasTarget ? { underMs: FRAME_MS } : undefined,
    clew: {
      run: () => picker.search({ query: `"${phrase}"`, user_id: LOCAL_USER, per_thread: 1 }),
      check({ items }) {
        assert.ok(items.every(({ thread_id, matched }) => holding.has(thread_id) || matched === 'title'));
        return items.length;
      },
    },
    peers: [{ name: 'ripgrep', run: ripgrep, check: (paths) => Math.min(paths.length, SEARCH_PAGE) }],
  });
}

async function* listing({ picker, threads: store }: Home, threads: number): AsyncIterable<Row> {
  for (const limit of [50, threads]) {
    yield await race({
      name: `List ${limit < threads ? `the first ${limit}` : 'all'} of ${count(threads)} threads`,
      rounds: 21,
      clew: {
        run: () => picker.list({ user_id: LOCAL_USER, limit }),
        check: ({ items }) => assert.equal(items.length, limit),
      },
    });
  }
  const ids = store.ids().sort();
  const idOf = (round: number) => ids[Math.floor((round * threads) / 11)] ?? '';
  yield await race({
    name: `Remove a deleted thread from the cache of ${count(threads)}`,
    rounds: 11,
    clew: {
      async prepare(round) {
        await picker.search({ query: RARE_WORD, complete: true });
        rmSync(store.files(idOf(round)).log);
      },
      run: (round) => picker.forget(idOf(round)),
    },
  });
  yield await race({
    name: 'Index the rest of its shard again',
    rounds: 11,
    clew: {
      async prepare(round) {
        await picker.forget(store.ids().sort()[round * Math.floor(threads / 13)] ?? '');
      },
      run: () => picker.search({ query: RARE_WORD, complete: true }),
    },
  });
}

async function* finding(folder: string, threads: number): AsyncIterable<Row> {
  await using home = openHome({ env: { CLEW_HOME: folder } });
  const events = Array.from(generateThreads(threads), (thread) => thread.events).flat();
  writeHistory(home.paths.threads, [{ id: 'long', at: new Date(0).toISOString(), events }]);
  await home.picker.search({ query: RARE_WORD, complete: true });
  for (const [kind, query] of [
    ['part of a rare word', RARE_WORD.slice(2, -2)],
    ['a common word', 'function'],
  ] as const) {
    yield await race({
      name: `Find ${kind} in ${count(events.length)} messages`,
      rounds: 11,
      clew: {
        run: () => home.picker.find({ id: 'long', query }),
        check: ({ places }) => assert.notEqual(places.length, 0),
      },
    });
  }
}
