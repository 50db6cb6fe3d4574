// Searches files as `read` would show them, whatever their encoding. Only the files given are ever opened.
import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { KIB, MIB } from '../../../shared/limits.ts';
import { decodeText, encodingOf, foldNuls, isText } from '../../disk/text.ts';
import { ripgrep } from '../../workspace/processes/ripgrep.ts';
import type { Scope } from './file-selection.ts';
import { TextFile } from './text-file.ts';

export interface Query {
  pattern: string;
  ignoreCase: boolean;
  limit: number;
}

export interface Match {
  path: string;
  /** Its number, a colon and its text. */
  line: string;
}

/** What one command line may hold. */
const ARGUMENT_CHARACTERS = process.platform === 'win32' ? 24 * KIB : 192 * KIB;
/** A file's encoding is judged by this much of it, as an attachment's is. */
const SAMPLE_BYTES = 16 * MIB;
const START_BYTES = 64 * KIB;
/** Far more than is shown, so that no secret is cut in two before it is masked. */
const LINE_BYTES = 16 * KIB;
const MAY_MATCH_BEYOND_ASCII = /\P{ASCII}|\\[pPxuU]/u;
/** In ripgrep, a dot matches only valid UTF-8. */
const NOT_UTF8 = ['--max-count=1', '--invert-match', '--regexp', '^.*$'];

function* inBatches(paths: string[]): Generator<string[]> {
  let batch: string[] = [];
  let size = 0;
  for (const path of paths) {
    if ((size += path.length + 3) > ARGUMENT_CHARACTERS) {
      yield batch;
      [batch, size] = [[], path.length + 3];
    }
    batch.push(path);
  }
  if (batch.length > 0) yield batch;
}

/** Undefined if it is not text. Ripgrep ends no line at a lone CR, so a file of such lines is `converted` for it. */
async function sampleOf(path: string): Promise<{ encoding: string; converted?: string } | undefined> {
  await using file = await open(path);
  const { size } = await file.stat();
  const readStart = async (most: number) => {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(Math.min(size, most)), { position: 0 });
    return buffer.subarray(0, bytesRead);
  };
  const start = await readStart(START_BYTES);
  if (!isText(start)) return undefined;
  const sample = size > START_BYTES ? await readStart(SAMPLE_BYTES) : start;
  const encoding = encodingOf(sample);
  const endsInReturns = size <= SAMPLE_BYTES && /^[^\n\r]*\r[^\n]*$/.test(decodeText(start, encoding));
  return { encoding, converted: endsInReturns ? new TextFile(sample, path).text : undefined };
}

async function run(
  { control, skipped }: Scope,
  args: string[],
  paths: string[],
  input?: string,
): Promise<Match[]> {
  const options = {
    input: input === undefined ? undefined : Readable.from(input),
    signal: control.signal,
    onUnreadable: (path: string) => skipped.add('unreadable', path),
  };
  const output = ripgrep(['--text', '--null', '--with-filename', ...args, '--', ...paths], options);
  return pairUp((await Array.fromAsync(output)).flat());
}

/** At most one more than the limit, in the order of `paths`. */
export async function searchFiles(scope: Scope, paths: string[], query: Query): Promise<Match[]> {
  const expression = [
    `--max-count=${query.limit + 1}`,
    '--crlf',
    query.ignoreCase ? '-i' : '-s',
    '--regexp',
    query.pattern,
  ];
  const tests = MAY_MATCH_BEYOND_ASCII.test(query.pattern) ? [expression, NOT_UTF8] : [expression];
  const matches: Match[] = [];
  for (const batch of inBatches(paths)) {
    const counts = await Promise.all(tests.map((test) => countMatches(scope, test, batch)));
    // A file that is named is always looked into, so as to say if it cannot be searched.
    let candidates = batch.filter((path) => paths.length === 1 || counts.some((count) => count.has(path)));
    while (candidates.length > 0) {
      // No more files are read than could fill the answer.
      let room = query.limit + 1 - matches.length;
      const full = candidates.findIndex((path) => (room -= counts[0]?.get(path) ?? 0) <= 0);
      const next = full === -1 ? candidates : candidates.slice(0, full + 1);
      matches.push(...(await linesIn(scope, next, expression)));
      if (matches.length > query.limit) return matches.slice(0, query.limit + 1);
      candidates = candidates.slice(next.length);
    }
  }
  return matches;
}

async function countMatches(scope: Scope, args: string[], paths: string[]): Promise<Map<string, number>> {
  const counts = await run(scope, [...args, '--count'], paths);
  return new Map(counts.map(({ path, line }) => [path, Number(line)]));
}

async function linesIn(scope: Scope, paths: string[], args: string[]): Promise<Match[]> {
  const byEncoding = new Map<string, string[]>();
  const layout = ['--line-number', `--max-columns=${LINE_BYTES}`, '--max-columns-preview'];
  const found: Match[] = [];
  for (const path of paths) {
    const sample = await sampleOf(path).catch(() => null);
    if (sample === null) scope.skipped.add('unreadable', path);
    else if (sample === undefined) scope.skipped.add('binary', path);
    else if (sample.converted === undefined)
      byEncoding.set(sample.encoding, [...(byEncoding.get(sample.encoding) ?? []), path]);
    else
      for (const { line } of await run(scope, [...args, ...layout], ['-'], sample.converted))
        found.push({ path, line: foldNuls(line) });
  }
  for (const [encoding, files] of byEncoding)
    for (const { path, line } of await run(scope, [...args, ...layout, '--encoding', encoding], files))
      found.push({ path, line: foldNuls(line.replace(/\r$/, '')) });
  const byPath = Map.groupBy(found, ({ path }) => path);
  return paths.flatMap((path) => byPath.get(path) ?? []);
}

/** Each record is a path, a NUL and a line. A path with a line feed in it spans several. */
function pairUp(records: string[]): Match[] {
  let start = '';
  return records.flatMap((record) => {
    const end = record.indexOf('\0');
    const path = start + record.slice(0, end);
    start = end === -1 ? `${start}${record}\n` : '';
    return end === -1 ? [] : { path, line: record.slice(end + 1) };
  });
}
