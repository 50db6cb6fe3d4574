// Searching and paging a text file of Clew's own, of any size, for the tools that are scoped to one.
import { z } from 'zod';
import { TimeSlice } from '../../disk/time-slice.ts';
import { linesOf } from '../../disk/lines.ts';
import { numberLines } from './numbered-lines.ts';
import { searchResults } from './search-results.ts';

const MOST_MATCHES = 100;

export const Lookup = z.object({
  query: z
    .string()
    .min(1)
    .optional()
    .describe('A regular expression; case is ignored. Gives matching lines and their numbers'),
  offset: z
    .int()
    .optional()
    .describe('The first line to read, from 1; a negative number counts from the end'),
  limit: z.int().min(1).optional().describe('How many lines'),
});

async function* paced(lines: Iterable<string>): AsyncGenerator<string> {
  const slice = new TimeSlice();
  for (const line of lines) {
    yield line;
    if (slice.expired) await slice.yield();
  }
}

export async function lookUp(
  path: string,
  { query, offset = 1, limit }: z.infer<typeof Lookup>,
  signal: AbortSignal,
): Promise<string> {
  const search = (args: string[]) =>
    searchResults({ args: ['--text', ...args, '--', path], signal, limit: MOST_MATCHES });
  if (query !== undefined)
    return search(['-i', '--line-number', '--max-columns=400', '--max-columns-preview', '-e', query]);
  const first = offset < 0 ? Number(await search(['--count', '-e', ''])) + offset + 1 : offset;
  return numberLines(paced(linesOf(path)), Math.max(first, 1), limit);
}
