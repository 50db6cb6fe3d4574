// The titles, held as one text between keystrokes, so that a pattern runs over them all at once.
import { z } from 'zod';
import { firstWhere } from '../../threads/ranges.ts';
import type { Connection } from '../database.ts';
import type { Scope } from './scope.ts';
import type { TitlePattern } from './title-patterns.ts';

const TITLE_HITS = 6;

const ThreadId = z.tuple([z.string()]);

class Titles {
  readonly #labels: string[];
  readonly #text: string;
  readonly #starts = [0];

  /** Those of the threads in scope, the latest first. */
  constructor(cache: Connection, scope: Scope) {
    const [labels = [], titles = []] = cache.columns(
      ['label', 'folded_title'],
      `(SELECT label, folded_title FROM threads t CROSS JOIN labels USING (label)
        WHERE ${scope.threads} ORDER BY updated DESC, id DESC)`,
      scope.values,
    );
    this.#labels = labels;
    this.#text = titles.join('\n');
    for (let at = this.#text.indexOf('\n'); at !== -1; at = this.#text.indexOf('\n', at + 1))
      this.#starts.push(at + 1);
  }

  /** The labels of the titles that match every pattern. Each pattern jumps to its next match, so the rarest sets the cost. */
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

export class TitleMatcher {
  #loaded: { cache: Connection; version: string; titles: Titles } | undefined;

  /** The ids of the best few threads: those that hold the terms as typed first, and among equals the latest. */
  best(cache: Connection, scope: Scope, patterns: TitlePattern[]): string[] {
    const titles = this.load(cache, scope);
    const longestFirst = patterns.toSorted((a, b) => b.typed.source.length - a.typed.source.length);
    const ids = new Set<string>();
    for (const kind of ['typed', 'loose'] as const) {
      for (const label of titles.matching(longestFirst.map((pattern) => pattern[kind]))) {
        // A thread that was deleted since the titles were loaded has no row.
        for (const [id] of cache.rows(ThreadId, 'SELECT id FROM threads WHERE label = ?', label)) ids.add(id);
        if (ids.size === TITLE_HITS) return [...ids];
      }
    }
    return [...ids];
  }

  /** Reads the titles, unless they are unchanged since the last time. */
  load(cache: Connection, scope: Scope): Titles {
    const version = JSON.stringify([
      scope,
      // A thread gets a new label with each change.
      cache.number('SELECT max(label) FROM labels'),
      // Which threads pass a filter depends on what has been indexed.
      scope.filtered && cache.number('SELECT max(id) FROM passages'),
    ]);
    if (this.#loaded?.cache !== cache || this.#loaded.version !== version)
      this.#loaded = { cache, version, titles: new Titles(cache, scope) };
    return this.#loaded.titles;
  }
}
