// Searching and paging a transcript of any size. It is made as it is read, so no copy of it is ever on disk.
import { z } from 'zod';
import { KIB } from '../../../shared/limits.ts';
import { numberLines } from './numbered-lines.ts';
import { searchResults } from './search-results.ts';
import { Lookup } from './stored-file.ts';
import type { Control } from '../gate.ts';
import { TimeSlice } from '../../disk/time-slice.ts';

const MOST_MATCHES = 100;
const PAGE_LINES = 300;
const BATCH_CHARACTERS = 64 * KIB;
/** A longer line goes on in the next, so that all of it can be read. */
const LINE = /[^\n]{0,4000}\n|[^\n]{3000,4000} |[^\n]{4000}/uy;
const BYTES_AROUND_MATCH = 200;

export const MessageLookup = Lookup.extend({
  message: z
    .int()
    .min(1)
    .optional()
    .describe('Begin at the message with this number; lines count from there'),
});

type Reading = Pick<Control, 'signal' | 'masker'>;

/** Masked before it is searched or cut, so that neither can give away part of a secret. */
async function* batchesOf(text: Iterable<string>, { signal, masker }: Reading): AsyncGenerator<string[]> {
  const slice = new TimeSlice();
  const mask = masker.stream();
  let unmasked = '';
  let rest = '';
  function linesIn(masked: string): string[] {
    rest += masked;
    const lines: string[] = [];
    let end = (LINE.lastIndex = 0);
    for (let match; (match = LINE.exec(rest)); end = LINE.lastIndex) lines.push(match[0].replace(/\n$/, ''));
    rest = rest.slice(end);
    return lines;
  }
  for (const piece of text) {
    if ((unmasked += piece).length < BATCH_CHARACTERS) continue;
    yield linesIn(mask.write(unmasked));
    unmasked = '';
    if (slice.expired) await slice.yield();
    signal.throwIfAborted();
  }
  yield linesIn(mask.write(unmasked) + mask.end());
}

/** Ripgrep gives `line:column:text`, with the column in bytes. */
function aroundMatch(found: string): string {
  const [, line = '', column = '', text = ''] = /^(\d+):(\d+):(.*)$/s.exec(found) ?? [];
  const bytes = Buffer.from(text);
  const [start, end] = [Number(column) - 1 - BYTES_AROUND_MATCH, Number(column) + BYTES_AROUND_MATCH];
  const shown = bytes
    .subarray(Math.max(start, 0), end)
    .toString()
    .replace(/^\uFFFD+|\uFFFD+$/g, '');
  return `${line}:${start > 0 ? '…' : ''}${shown}${end < bytes.length ? '…' : ''}`;
}

/** `text` gives the whole text afresh each time, and ends in a line feed. */
export async function lookUpIn(
  text: () => Iterable<string>,
  { query, offset = 1, limit = PAGE_LINES }: z.infer<typeof Lookup>,
  reading: Reading,
): Promise<string> {
  await reading.masker.refresh();
  const batches = () => batchesOf(text(), reading);
  if (query !== undefined) {
    async function* input() {
      for await (const lines of batches()) yield lines.map((line) => `${line}\n`).join('');
    }
    const args = ['--text', '-i', '--line-number', '--column', '-e', query, '-'];
    return searchResults({
      args,
      input: input(),
      signal: reading.signal,
      limit: MOST_MATCHES,
      present: aroundMatch,
    });
  }

  async function* lines() {
    for await (const batch of batches()) yield* batch;
  }
  let first = offset;
  if (offset < 0) {
    first++;
    for await (const batch of batches()) first += batch.length;
  }
  return numberLines(lines(), Math.max(first, 1), limit);
}
