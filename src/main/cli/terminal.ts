// What commands print. Text from a model or a file must not be able to drive the terminal.
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { ClewError } from '../../shared/errors.ts';

export const EXIT = { done: 0, failed: 1, usage: 2, interrupted: 130 };
const BATCH_CHARACTERS = 65_536;
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The command line is wrong, as opposed to the work having failed. */
export class UsageError extends ClewError {
  constructor(message: string) {
    super('invalid', message);
  }
}

/** Without escape sequences, and with any other control character made visible. */
export const harmless = (text: string): string =>
  stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '\ufffd');

/** For what a user is asked to approve: nothing is dropped, and whatever could hide text is spelled out. */
export const spelledOut = (text: string): string =>
  text.replace(
    /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );

/** A pipe gets the text exactly as it is. */
export function print(text: string): boolean {
  return process.stdout.write(process.stdout.isTTY ? harmless(text) : text);
}

/** Resolves once the reader has taken what was printed, or has gone, or the signal has aborted. */
export async function drained(signal?: AbortSignal): Promise<void> {
  const { stdout } = process;
  // After a broken pipe it still asks for a drain, and holds nothing.
  if (stdout.writableNeedDrain && stdout.writableLength > 0)
    await once(stdout, 'drain', { signal }).catch(() => undefined);
}

/** For output of any length: waits for a slow reader rather than piling up in memory. */
export async function printAll(pieces: Iterable<string>): Promise<void> {
  let batch = '';
  for (const piece of pieces) {
    if ((batch += piece).length < BATCH_CHARACTERS) continue;
    if (!print(batch)) await once(process.stdout, 'drain');
    batch = '';
  }
  print(batch);
}

/** JSON leaves DEL and the C1 controls as they are, and a terminal may obey them. */
export const harmlessJson = (json: string): string =>
  json.replace(/[\x7f-\x9f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);

export const toJson = (value: unknown): string => harmlessJson(JSON.stringify(value));

export function printJson(value: unknown): void {
  print(`${toJson(value)}\n`);
}

/** A list, as `{items}` or as a line for each. `ifEmpty` tells a person why there is no line. */
export function printItems<Item>(
  items: Item[],
  { json, ifEmpty }: { json?: boolean; ifEmpty?: string },
  lineOf: (item: Item) => string,
): void {
  if (json) printJson({ items });
  else if (items.length === 0 && ifEmpty) tell(ifEmpty);
  else print(items.map((item) => `${lineOf(item)}\n`).join(''));
}

/** Progress and errors. */
export function tell(line: string): void {
  process.stderr.write(`${harmless(line)}\n`);
}

/** Local time, to the minute. */
export function shortTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16)
    .replace('T', ' ');
}
