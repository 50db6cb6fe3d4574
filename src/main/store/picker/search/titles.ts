// The titles, held as one text between keystrokes, so that a pattern runs over them all at once.
import { z } from 'zod';
import { firstWhere } from '../../threads/ranges.ts';
import type { Connection } from '../database.ts';
import { nextPassageId } from '../text/segments.ts';
import type { Scope } from './scope.ts';
import type { TitlePattern } from './title-patterns.ts';

const TITLE_HITS = 6;
/** Rows written since the titles were read are read apart, until there are this many. */
const MOST_NEW_LABELS = 1000;

/** A common word is in enough of this many titles, which spares a first search the reading of the rest. */
const LATEST_TITLES = 500;

const Row = z.tuple([z.number(), z.string()]);

class Titles {
  readonly #labels: string[];
  readonly #text: string;
  readonly #starts = [0];

  /** Those of the threads in scope, the latest first; with `afterLabel`, only of rows written since that one. */
  constructor(
    cache: Connection,
    scope: Scope,
    { afterLabel, limit = -1 }: { afterLabel?: number; limit?: number } = {},
  ) {
    const rows =
      afterLabel === undefined
        ? 'threads t CROSS JOIN labels USING (label) WHERE'
        : 'labels CROSS JOIN threads t USING (label) WHERE labels.label > @afterLabel AND';
    const [labels = [], titles = []] = cache.columns(
      ['label', 'folded_title'],
      `(SELECT label, folded_title FROM ${rows} ${scope.threads} ORDER BY updated DESC, id DESC LIMIT @limit)`,
      { ...scope.values, afterLabel, limit },
    );
    this.#labels = labels;
    this.#text = titles.join('\n');
    for (let at = this.#text.indexOf('\n'); at !== -1; at = this.#text.indexOf('\n', at + 1))
      this.#starts.push(at + 1);
  }

  /** The labels of the titles that match all the patterns. Each skips what it rules out, so the rarest sets the cost. */
  *matching(patterns: RegExp[]): Generator<number> {
    const scans = patterns.map(({ source }) => new RegExp(source, 'g'));
    for (let line = 0; line < this.#labels.length;) {
      const reached = scans.reduce((from, scan) => this.#nextMatch(scan, from), line);
      if (reached === line) yield Number(this.#labels[line++]);
      else line = reached;
    }
  }

  /** The first line from this one on that matches; infinite if none does. */
  #nextMatch(scan: RegExp, line: number): number {
    const starts = this.#starts;
    scan.lastIndex = starts[line] ?? Infinity;
    if (!scan.test(this.#text)) return Infinity;
    return firstWhere(starts.length, (index) => (starts[index] ?? 0) >= scan.lastIndex) - 1;
  }
}

/** Enough of the threads whose titles match, the latest first. */
function latestIds(cache: Connection, sources: Titles[], patterns: RegExp[]): string[] {
  // A thread gets a new label with each change, so a title that is out of date finds no row.
  const rowOf = (label: number) => cache.rows(Row, 'SELECT updated, id FROM threads WHERE label = ?', label);
  return sources
    .flatMap((source) =>
      source
        .matching(patterns)
        .flatMap(rowOf)
        .take(2 * TITLE_HITS)
        .toArray(),
    )
    .sort((a, b) => b[0] - a[0] || (a[1] < b[1] ? 1 : -1))
    .map(([, id]) => id);
}

export class TitleMatcher {
  #held: { cache: Connection; state: string; lastLabel: number; titles: Titles } | undefined;

  /** The ids of the best few threads: those that hold the terms as typed first, and among equals the latest. */
  best(cache: Connection, scope: Scope, patterns: TitlePattern[]): string[] {
    const longestFirst = patterns.toSorted((a, b) => b.typed.source.length - a.typed.source.length);
    const typed = longestFirst.map((pattern) => pattern.typed);
    const loose = longestFirst.map((pattern) => pattern.loose);
    let ids = new Set(
      this.#held ? [] : latestIds(cache, [new Titles(cache, scope, { limit: LATEST_TITLES })], typed),
    );
    if (ids.size < TITLE_HITS) {
      const { titles, lastLabel } = this.load(cache, scope);
      const sources = [titles, new Titles(cache, scope, { afterLabel: lastLabel })];
      ids = new Set(latestIds(cache, sources, typed));
      if (ids.size < TITLE_HITS) for (const id of latestIds(cache, sources, loose)) ids.add(id);
    }
    return [...ids].slice(0, TITLE_HITS);
  }

  load(cache: Connection, scope: Scope) {
    const lastLabel = cache.number('SELECT max(label) FROM labels');
    // Which threads pass a filter depends on what has been indexed.
    const state = JSON.stringify([scope, scope.filtered && nextPassageId(cache)]);
    const held = this.#held;
    if (held?.cache === cache && held.state === state && lastLabel - held.lastLabel < MOST_NEW_LABELS)
      return held;
    return (this.#held = { cache, state, lastLabel, titles: new Titles(cache, scope) });
  }
}
