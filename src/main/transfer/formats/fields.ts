// These formats drift, so a field that is not essential counts as absent when it has another shape.
import { posix, win32 } from 'node:path';
import { z } from 'zod';
import type { Content, AttachedFile } from './format.ts';

export const lenient = <T>(schema: z.ZodType<T>) =>
  schema
    .nullish()
    .catch(undefined)
    .transform((value) => value ?? undefined)
    .optional();

export const Text = lenient(z.string());
export const Flag = lenient(z.boolean());
export const Count = lenient(z.int());
export const Id = lenient(z.union([z.string(), z.number().transform(String)]));

/** A list in which an item of the wrong shape does not fail the others. */
export const listOf = <T>(item: z.ZodType<T>) =>
  z
    .array(lenient(item))
    .nullish()
    .catch(undefined)
    .transform((items) => items?.filter((value) => value !== undefined) ?? []);

/** As seconds this is the year 5138; as milliseconds, 1973. */
const FIRST_MILLISECONDS = 1e11;
const LAST_TIME = Date.UTC(9999, 0);
const ISO_TIME = /^\d{4}-\d\d-\d\d(?:[T ][\d:.]+ ?(Z|[+-][\d:]+)?)?$/i;

function toMilliseconds(value: string | number): number {
  const iso = typeof value === 'string' && ISO_TIME.exec(value);
  // These tools write UTC, whereas `Date` takes a time with no zone as local.
  if (iso) return Date.parse(iso[1] === undefined && value.length > 10 ? `${value}Z` : value);
  const number = Number(value);
  return number < FIRST_MILLISECONDS ? Math.round(number * 1000) : number;
}

/** ISO 8601, or a number of seconds or milliseconds. */
export const Time = lenient(
  z.union([z.string(), z.number()]).transform((value) => {
    const time = toMilliseconds(value);
    return time > 0 && time < LAST_TIME ? new Date(time).toISOString() : undefined;
  }),
);

export const Folder = lenient(
  z.string().transform((path) => (posix.isAbsolute(path) || win32.isAbsolute(path) ? path : undefined)),
);

/** For the objects that a history holds by the million: compiled, they are checked several times as fast. */
export const compiled = <Shape extends z.ZodRawShape>(shape: Shape) => z.compile(z.object(shape));

export const matches =
  (schema: z.ZodType) =>
  (value: unknown): boolean =>
    schema.safeParse(value).success;

export const paragraphs = (texts: (string | undefined)[]): string =>
  texts.filter((text) => text !== undefined && text.trim() !== '').join('\n\n');

export const textParts = (kind: 'reply' | 'reasoning' | 'note', text: string | undefined): Content[] =>
  text?.trim() ? [{ kind, text }] : [];

export const promptParts = (text: string, files: AttachedFile[]): Content[] =>
  text.trim() || files.length > 0 ? [{ kind: 'prompt', text, files }] : [];

export const summaryParts = (summary: string | undefined): Content[] =>
  textParts('note', summary?.trim() && `Summary of the conversation so far:\n\n${summary}`);

export function inlineFile(
  mediaType: string | undefined,
  base64: string | undefined,
  name?: string,
): AttachedFile {
  const [, kind = 'file', extension] = /^(\w+)\/(\w+)/.exec(mediaType ?? '') ?? [];
  const stem = kind === 'image' ? kind : 'file';
  return {
    name: name ?? (extension ? `${stem}.${extension}` : stem),
    content: base64 ? { base64 } : undefined,
  };
}
