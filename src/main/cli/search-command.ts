import { styleText } from 'node:util';
import { LOCAL_USER } from '../../shared/ids.ts';
import { piecesOf } from '../../shared/matching.ts';
import { QUERY_CHARACTERS, type SearchFilters, type SearchHit, type Span } from '../../shared/search.ts';
import { openHome } from '../home/open-home.ts';
import { harmless, printJson, shortTime, tell, UsageError } from './terminal.ts';

const SLOW_MS = 1500;

export async function search(
  query: string,
  { json, ...options }: SearchFilters & { limit: number; json?: true },
): Promise<void> {
  if (query.trim() === '') throw new UsageError('The query is empty.');
  if (query.length > QUERY_CHARACTERS)
    throw new UsageError(`A query can have at most ${QUERY_CHARACTERS} characters.`);
  await using home = openHome({ env: process.env });
  const notice = setTimeout(() => process.stderr.isTTY && tell('Indexing new messages…'), SLOW_MS);
  const { items, next_cursor } = await home.picker
    .search({
      ...options,
      query,
      user_id: LOCAL_USER,
      complete: true,
      branches: true,
    })
    .finally(() => clearTimeout(notice));
  if (json) {
    printJson({ items, has_more: next_cursor !== null });
    return;
  }
  // Not through `print`, which would strip the highlights: each piece is made harmless before it gets its style.
  process.stdout.write(items.map((hit, index) => asText(hit, items[index - 1])).join(''));
  if (items.length === 0) tell('Nothing matches.');
  if (next_cursor !== null) tell(`These are the first ${options.limit} hits. Raise --limit for more.`);
}

/** `styleText` adds nothing unless stdout is a terminal that takes colour. */
const highlighted = (text: string, spans: Span[]) =>
  piecesOf(text, spans)
    .map(({ text, marked }) => (marked ? styleText(['bold', 'yellow'], harmless(text)) : harmless(text)))
    .join('');

function asText(hit: SearchHit, previous: SearchHit | undefined): string {
  const { thread_id, seq, created_at, attachment, branch } = hit;
  const heading = `${previous ? '\n' : ''}${thread_id}  ${highlighted(hit.title, hit.title_highlights)}\n`;
  const source = [branch && `in branch ${branch}`, attachment]
    .flatMap((label) => (label ? `[${harmless(label)}] ` : []))
    .join('');
  const line = `${String(seq).padStart(6)}  ${shortTime(created_at)}  ${source}${highlighted(hit.snippet, hit.snippet_highlights)}\n`;
  return thread_id === previous?.thread_id ? line : heading + line;
}
