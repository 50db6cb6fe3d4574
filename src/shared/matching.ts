// Finds a query's terms in text, without case or accents, and says where they are in the text as written.
import type { Place, Span } from './search.ts';
import { COMBINING, foldText, NON_ASCII, UNSPACED_LETTER, withoutAccents } from './text.ts';

/** A quote counts only at the edges of words, and may still be open. Anywhere else it is a character. */
const TERM = /"([^"]*[^"\s][^"]*)(?:"(?!\S)|$)|\S+/g;
const REASONING_DISTANCE = 300;
const CLUSTER = new RegExp(`.${COMBINING}*`, 'gsu');

/** Folded words and quoted phrases. A message matches if it holds them all. */
export function termsOf(query: string): string[] {
  const terms = Array.from(foldText(query).matchAll(TERM), ([word, phrase]) => phrase?.trim() ?? word);
  return [...new Set(terms)];
}

export const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** For folded text. A space in a phrase stands for any white space, since text gets wrapped. */
export const patternOf = (term: string): RegExp =>
  new RegExp(literally(term).replace(/\s+/g, '(?<!\\s)\\s+'), 'g');

const MARK = String.raw`[*\x60_~\\[]`;
/** A run of marks is one piece, or the ways to match it among those of a reply would multiply. */
const PIECE = new RegExp(String.raw`\s+|${MARK}+|(?:(?!${UNSPACED_LETTER})[\p{L}\p{N}])+|[^]`, 'gu');
/** Marks of emphasis and code, an escape, and the two ends of a link. */
const UNSHOWN = String.raw`(?:${MARK}|\]\([^\s()]*\)){0,4}?`;

/** Between two letters, fewer things are marks: `max_age` is shown as it is. */
const UNSHOWN_IN_WORD = String.raw`[*\x60]{0,3}`;
const BETWEEN_LETTERS = /(?<=\p{L})(?=\p{L})/gu;

const shownPiece = (piece: string) =>
  /^\s/.test(piece) ? patternOf(piece).source : literally(piece).replace(BETWEEN_LETTERS, UNSHOWN_IN_WORD);

/** The same for a reply, where it must also see through the marks that Markdown does not show. */
export const shownPatternOf = (phrase: string): RegExp =>
  new RegExp(Array.from(phrase.matchAll(PIECE), ([piece]) => shownPiece(piece)).join(UNSHOWN), 'g');

/** A link's address, or marks inside a word. */
const AMID_WORDS = /\]\([^\s()]*\)|(?<=\p{L})[*`]{1,3}(?=\p{L})/gu;

/** Those lines of a reply whose words follow each other differently once shown, as they are then. */
export const linesAsShown = (markdown: string): string =>
  markdown
    .split('\n')
    .filter((line) => line.search(AMID_WORDS) !== -1)
    .join('\n')
    .replace(AMID_WORDS, '');

export function* spansOf(folded: string, pattern: RegExp): Generator<Span> {
  for (const { index, 0: found } of folded.matchAll(pattern)) yield [index, index + found.length];
}

/** The text of a message in which the terms of a search are closest. A reply is better than its reasoning. */
export function bestOf<Text extends Pick<Place, 'part' | 'closest'>>(texts: Text[]): Text | undefined {
  const rank = ({ part, closest }: Text) =>
    (closest?.distance ?? Number.MAX_SAFE_INTEGER / 2) + (part === 'reasoning' ? REASONING_DISTANCE : 0);
  return texts.toSorted((a, b) => rank(a) - rank(b))[0];
}

/** In order, with those that overlap or touch made one. */
export function joinSpans(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

/** The places where folding changes the length of the text. */
function* resizings(text: string): Generator<{ at: number; length: number; folded: number }, undefined> {
  for (const { index, 0: run } of text.matchAll(NON_ASCII)) {
    if (withoutAccents(run).length === run.length) continue;
    for (const { index: within, 0: cluster } of run.matchAll(CLUSTER)) {
      const folded = withoutAccents(cluster).length;
      if (folded !== cluster.length) yield { at: index + within, length: cluster.length, folded };
    }
  }
}

/** Moves spans of `foldText(text)`, in order and apart, to `text`. None ends up inside a character. */
export function unfoldSpans(text: string, spans: Span[]): Span[] {
  const changes = resizings(text);
  let change = changes.next().value;
  let shift = 0;
  function unfold(offset: number, edge: 'start' | 'end'): number {
    for (; change && change.at + change.folded <= offset + shift; change = changes.next().value)
      shift += change.length - change.folded;
    if (!change || offset + shift <= change.at) return offset + shift;
    return edge === 'start' ? change.at : change.at + change.length;
  }
  return spans.map(([start, end]) => [unfold(start, 'start'), unfold(end, 'end')]);
}

/** Every place in the text where one of the patterns matches. */
export function highlightsOf(text: string, patterns: RegExp[]): Span[] {
  const folded = foldText(text);
  return unfoldSpans(text, joinSpans(patterns.flatMap((pattern) => [...spansOf(folded, pattern)])));
}

/** The text cut at the edges of its highlights. */
export function piecesOf(text: string, spans: Span[]): { text: string; marked: boolean }[] {
  const edges = [0, ...spans.flat()];
  return edges
    .map((edge, index) => ({ text: text.slice(edge, edges[index + 1]), marked: index % 2 === 1 }))
    .filter((piece) => piece.text !== '');
}
