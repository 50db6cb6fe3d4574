// Reads a message against a query, and shows where it matches.
import type { Message } from '../../../../shared/log/messages.ts';
import { bestOf, highlightsOf, unfoldSpans } from '../../../../shared/matching.ts';
import type { Part, SearchHit, Span } from '../../../../shared/search.ts';
import { foldText } from '../../../../shared/text.ts';
import type { BlobStore } from '../../blobs/blob-store.ts';
import { inputOf, searchedCalls } from '../../threads/call-inputs.ts';
import type { ThreadReader } from '../../threads/thread-reader.ts';
import { searchedText, searchedTextsOf, type MessageText } from '../text/message-texts.ts';
import { closestMatch } from './closest-match.ts';

const LEAD_CHARACTERS = 32;
const SNIPPET_CHARACTERS = 160;

export type Excerpt = Pick<SearchHit, 'snippet' | 'snippet_highlights' | 'attachment'> & { matched: Part };

type Mask = (text: string) => string;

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

/** Undefined unless the message's texts hold every pattern between them. The excerpt is around the best match. */
export const excerptOf = (blobs: BlobStore, message: Message, patterns: RegExp[], mask?: Mask) =>
  excerptAmong(blobs, searchedTextsOf(message), patterns, mask);

/** The same for the inputs of a reply's calls. A call whose result matches is found there, and not twice. */
export function inputExcerptOf(
  blobs: BlobStore,
  thread: ThreadReader,
  message: Message,
  patterns: RegExp[],
  mask?: Mask,
): Excerpt | undefined {
  for (const { call, result } of searchedCalls(thread, message)) {
    const excerpt = excerptAmong(blobs, [{ part: 'input', ...inputOf(blobs, call) }], patterns, mask);
    if (excerpt && !(result && excerptOf(blobs, result, patterns, mask))) return excerpt;
  }
  return undefined;
}

function excerptAmong(
  blobs: BlobStore,
  texts: Iterable<MessageText>,
  patterns: RegExp[],
  mask: Mask = (text) => text,
): Excerpt | undefined {
  let missing = patterns;
  const holders = [];
  for (const stored of texts) {
    const text = mask(searchedText(blobs, stored));
    const folded = foldText(text);
    const absent = patterns.filter((pattern) => folded.search(pattern) === -1);
    missing = missing.filter((pattern) => absent.includes(pattern));
    holders.push({ text, folded, part: stored.part, attachment: stored.name ?? null });
    if (absent.length === 0 && stored.part !== 'reasoning') break;
  }
  if (missing.length > 0) return undefined;
  const best = bestOf(
    holders.map((holder) => ({ ...holder, closest: closestMatch(holder.folded, patterns) })),
  );
  if (!best?.closest) return undefined;
  const { text, closest, part, attachment } = best;
  return {
    matched: part,
    attachment,
    ...snippetOf(text, unfoldSpans(text, [closest.span])[0] ?? closest.span, patterns),
  };
}
