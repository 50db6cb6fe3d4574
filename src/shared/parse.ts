import type { z } from 'zod';
import { ClewError } from './errors.ts';

export interface Parser<T> {
  safeParse(value: unknown): z.ZodSafeParseResult<T>;
}

export const describeIssues = (error: z.ZodError): string =>
  error.issues
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');

/** The parts of what `describeIssues` wrote. */
export const splitIssues = (description: string): { path: string[]; message: string }[] =>
  description.split(/; (?=[\w.]+: )/).map((issue) => {
    const [, path, message = issue] = /^([\w.]+): (.*)$/s.exec(issue) ?? [];
    return { path: path?.split('.') ?? [], message };
  });

/** Parses input from outside, failing as `invalid` with the name of the field. */
export function parseInput<T>(schema: Parser<T>, input: unknown): T {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new ClewError('invalid', describeIssues(parsed.error));
  return parsed.data;
}

/** Undefined if the text is not JSON of that shape. */
export function parseJson<T>(schema: Parser<T>, text: string): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
