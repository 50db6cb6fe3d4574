import { readFileSync } from 'node:fs';
import { ClewError, messageOf } from '../../shared/errors.ts';
import { describeIssues, type Parser } from '../../shared/parse.ts';
import { writeAtomically } from './atomic-write.ts';
import { unlessMissing } from './fs-errors.ts';

/** Undefined if the file is missing. If it does not parse, fails as `damaged` and says where. */
export function readJson<T>(
  path: string,
  schema: Parser<T>,
  decode = (bytes: Buffer) => bytes.toString(),
): T | undefined {
  const bytes = unlessMissing(() => readFileSync(path));
  if (!bytes) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(decode(bytes));
  } catch (error) {
    // V8 quotes the text around the fault, which may be a key; only the place is passed on.
    const place = /\(line \d+ column \d+\)/.exec(messageOf(error))?.[0];
    throw new ClewError('damaged', `${path} is not valid JSON${place ? ` ${place}` : ''}.`);
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success)
    throw new ClewError('damaged', `${path} is not valid: ${describeIssues(parsed.error)}.`);
  return parsed.data;
}

/** For a file that can be made again: anything wrong with it counts as its absence. */
export function readDerivedJson<T>(path: string, schema: Parser<T>): T | undefined {
  try {
    return readJson(path, schema);
  } catch {
    return undefined;
  }
}

export const writeJson = (path: string, value: unknown, write = writeAtomically): Promise<void> =>
  write(path, `${JSON.stringify(value, null, 2)}\n`);
