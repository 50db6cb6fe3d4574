// Reads a message against a query, and shows where it matches.
import type { Message } from '../../../../shared/log/messages.ts';
import { highlightsOf, spansOf, unfoldSpans } from '../../../../shared/matching.ts';
import type { Part, SearchHit, Span } from '../../../../shared/search.ts';
import { foldText } from '../../../../shared/text.ts';
import type { BlobStore } from '../../blobs/blob-store.ts';
import { searchedText, searchedTextsOf } from '../text/message-texts.ts';

const LEAD_CHARACTERS = 32;
const SNIPPET_CHARACTERS = 160;
/** How many matches are looked through for one at the start of a word. */
const TRIED_SPANS = 20;

export type Excerpt = Pick<SearchHit, 'snippet' | 'snippet_highlights' | 'attachment'> & { matched: Part };

/** One line that starts shortly before the span, at a word if one is near. */
export function snippetOf(text: string, [start, end]: Span, patterns: RegExp[]) {
  const from = Math.max(0, start - LEAD_CHARACTERS);
  const to = Math.max(from + SNIPPET_CHARACTERS, end);
  const lead = from > 0 ? `…${text.slice(from, start).replace(/^\S*\s+/, '')}` : text.slice(0, start);
  const snippet = `${lead}${text.slice(start, to)}${to < text.length ? '…' : ''}`
    .replace(/\p{Cs}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return { snippet, snippet_highlights: highlightsOf(snippet, patterns) };
}

function bestSpan(folded: string, pattern: RegExp): Span | undefined {
  let first: Span | undefined;
  for (const span of spansOf(folded, pattern).take(TRIED_SPANS)) {
    if (!/[a-z0-9]/.test(folded.charAt(span[0] - 1))) return span;
    first ??= span;
  }
  return first;
}

/** Undefined unless the message's texts hold every pattern between them. The excerpt is around the first. */
export function excerptOf(
  blobs: BlobStore,
  message: Message,
  patterns: RegExp[],
  mask = (text: string) => text,
): Excerpt | undefined {
  const [leading] = patterns;
  let missing = patterns;
  let best: { text: string; span: Span; matched: Part; attachment: string | null } | undefined;
  for (const stored of searchedTextsOf(message)) {
    const text = mask(searchedText(blobs, stored));
    const folded = foldText(text);
    missing = missing.filter((pattern) => folded.search(pattern) === -1);
    // A reply makes a better excerpt than its reasoning.
    const span = leading && (!best || best.matched === 'reasoning') && bestSpan(folded, leading);
    if (span) best = { text, span, matched: stored.part, attachment: stored.name ?? null };
    if (missing.length === 0 && best?.matched !== 'reasoning') break;
  }
  if (!best || missing.length > 0) return undefined;
  const { text, span, ...where } = best;
  return { ...where, ...snippetOf(text, unfoldSpans(text, [span])[0] ?? span, patterns) };
}
