// Matches titles: as typed, or with letters left out.
import { z } from 'zod';
import { joinSpans, literally, patternOf, unfoldSpans } from '../../../shared/matching.ts';
import type { Span } from '../../../shared/search.ts';
import { foldText } from '../../../shared/text.ts';
import type { Connection } from '../database.ts';
import type { Scope } from './scope.ts';

const TITLE_HITS = 6;
/** A shorter one would abbreviate almost any title, and a longer one could backtrack for long. */
const ABBREVIATION = /^[\p{L}\p{N}]{3,14}$/u;
const WORD_START = '(?<![a-z0-9])';

const Titles = z.tuple([z.string().nullable(), z.string().nullable()]);

/** From the start of a word, each letter is later in that word or starts the next: `dbmgr` for `DB migration`. */
function abbreviated(term: string): string {
  const [first = '', ...rest] = Array.from(term);
  return `${WORD_START}(${first})${rest.map((letter) => `(?:[^\\s${letter}]*|\\S* )(${letter})`).join('')}`;
}

/** For each term, ways to match it, the best first. The groups of each are what to highlight. */
export const titlePatterns = (terms: string[]): RegExp[][] =>
  terms.map((term) => {
    const typed = `(${patternOf(term).source})`;
    const loose = ABBREVIATION.test(term) ? `${typed}|${abbreviated(term)}` : typed;
    return [`${WORD_START}(${literally(term)})`, loose].map((source) => new RegExp(source, 'du'));
  });

export function titleHighlights(title: string, patterns: RegExp[][]): Span[] {
  const folded = foldText(title);
  const spans = patterns.flatMap((ways) => {
    const groups: (Span | undefined)[] = ways.map((way) => way.exec(folded)).find(Boolean)?.indices ?? [];
    return groups.slice(1).filter((span) => span !== undefined);
  });
  return unfoldSpans(title, joinSpans(spans));
}

/** Holds the titles between keystrokes, for as long as the cache and the filters stay the same. */
export class TitleMatcher {
  #held: { cache: Connection; state: string; ids: string[]; titles: string[] } | undefined;

  /** The ids of the best few threads: those that hold the terms as typed first, and among equals the latest. */
  best(cache: Connection, scope: Scope, patterns: RegExp[][]): string[] {
    const { ids, titles } = this.#load(cache, scope);
    const typed: string[] = [];
    const loose: string[] = [];
    for (let index = 0; index < titles.length && typed.length < TITLE_HITS; index++) {
      const title = titles[index] ?? '';
      const holdsAll = (way: number) => patterns.every((ways) => ways[way]?.test(title));
      if (holdsAll(1)) (holdsAll(0) ? typed : loose).push(ids[index] ?? '');
    }
    return [...typed, ...loose].slice(0, TITLE_HITS);
  }

  #load(cache: Connection, scope: Scope) {
    const changes = ['PRAGMA data_version', 'SELECT total_changes()'].map((query) => cache.number(query));
    const state = JSON.stringify([changes, scope]);
    if (this.#held?.cache === cache && this.#held.state === state) return this.#held;
    // Two strings cross from SQLite many times faster than a row for each thread.
    const [[ids, titles] = []] = cache.rows(
      Titles,
      `SELECT group_concat(id, char(10)), group_concat(folded_title, char(10)) FROM (
         SELECT id, folded_title FROM threads t WHERE ${scope.threads} AND visible <> '[]'
         ORDER BY updated DESC, id DESC)`,
      scope.values,
    );
    return (this.#held = { cache, state, ids: ids?.split('\n') ?? [], titles: titles?.split('\n') ?? [] });
  }
}
