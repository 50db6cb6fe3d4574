// Matches titles: as typed, or with letters left out.
import { z } from 'zod';
import { joinSpans, literally, unfoldSpans } from '../../../shared/matching.ts';
import type { Span } from '../../../shared/search.ts';
import { foldText } from '../../../shared/text.ts';
import { firstWhere } from '../../threads/ranges.ts';
import type { Connection } from '../database.ts';
import type { Scope } from './scope.ts';

const TITLE_HITS = 6;
/** A shorter one would abbreviate almost any title, and a longer one could backtrack for long. */
const ABBREVIATION = /^[a-z0-9\u0370-\u052f]{3,14}$/;

const Titles = z.tuple([z.string().nullable(), z.string().nullable()]);

/** The groups of a pattern are what to highlight. */
export interface TitlePattern {
  /** The term as typed, at the start of a word. */
  typed: RegExp;
  /** That, or inside a word, or abbreviated. */
  loose: RegExp;
}

/** The look-behind comes second, so that the engine can skip to the letter. */
const atWordStart = (text: string) => `(${literally(text)})(?<![a-z0-9]${literally(text)})`;

/** From the start of a word, each letter is later in that word or starts the next: `dbmgr` for `DB migration`. */
function abbreviated(term: string): string {
  const [first = '', ...rest] = Array.from(term);
  return atWordStart(first) + rest.map((letter) => `(?:[^ \\n${letter}]*|[^ \\n]* )(${letter})`).join('');
}

export const titlePatterns = (terms: string[]): TitlePattern[] =>
  terms.map((spaced) => {
    const term = spaced.replace(/\s+/g, ' ');
    const inside = `(${literally(term)})`;
    const loose = ABBREVIATION.test(term) ? `${inside}|${abbreviated(term)}` : inside;
    return { typed: new RegExp(atWordStart(term), 'd'), loose: new RegExp(loose, 'd') };
  });

export function titleHighlights(title: string, patterns: TitlePattern[]): Span[] {
  const folded = foldText(title);
  const spans = patterns.flatMap(({ typed, loose }) => {
    const groups: (Span | undefined)[] = (typed.exec(folded) ?? loose.exec(folded))?.indices ?? [];
    return groups.slice(1).filter((span) => span !== undefined);
  });
  return unfoldSpans(title, joinSpans(spans));
}

/** The numbers of the lines that match all the patterns. The first is run over the whole text at once. */
function* matchingLines(text: string, starts: number[], [first, ...others]: RegExp[]): Generator<number> {
  const scan = new RegExp(first?.source ?? '', 'g');
  while (scan.test(text)) {
    const line = firstWhere(starts.length, (index) => (starts[index] ?? 0) >= scan.lastIndex) - 1;
    scan.lastIndex = starts[line + 1] ?? text.length + 1;
    const title = text.slice(starts[line], scan.lastIndex - 1);
    if (others.every((pattern) => pattern.test(title))) yield line;
  }
}

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

/** Holds the titles between keystrokes, for as long as the cache and the filters stay the same. */
export class TitleMatcher {
  #held: { cache: Connection; state: string; ids: string[]; titles: string; starts: number[] } | undefined;

  /** The ids of the best few threads: those that hold the terms as typed first, and among equals the latest. */
  best(cache: Connection, scope: Scope, patterns: TitlePattern[]): string[] {
    const { ids, titles, starts } = this.load(cache, scope);
    const longestFirst = patterns.toSorted((a, b) => b.typed.source.length - a.typed.source.length);
    const lines = new Set<number>();
    for (const way of ['typed', 'loose'] as const) {
      if (lines.size === TITLE_HITS) break;
      for (const line of matchingLines(
        titles,
        starts,
        longestFirst.map((pattern) => pattern[way]),
      ))
        if (lines.add(line).size === TITLE_HITS) break;
    }
    return Array.from(lines, (line) => ids[line] ?? '');
  }

  load(cache: Connection, scope: Scope) {
    const changes = ['PRAGMA data_version', 'SELECT total_changes()'].map((query) => cache.number(query));
    const state = JSON.stringify([changes, scope]);
    if (this.#held?.cache === cache && this.#held.state === state) return this.#held;
    // Two strings cross from SQLite many times faster than a row for each thread.
    const [[ids, titles] = []] = cache.rows(
      Titles,
      `SELECT group_concat(id, char(10)), group_concat(folded_title, char(10)) FROM (
         SELECT id, folded_title FROM threads t CROSS JOIN labels USING (label)
         WHERE ${scope.threads} ORDER BY updated DESC, id DESC)`,
      scope.values,
    );
    return (this.#held = {
      cache,
      state,
      ids: ids?.split('\n') ?? [],
      titles: titles ?? '',
      starts: lineStarts(titles ?? ''),
    });
  }
}
