// Finding what an edit replaces.
import { ClewError } from '../../../shared/errors.ts';
import { countOf } from '../../../shared/text.ts';

/** Puts `text` in place of a range of a text. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export interface Replacement {
  old_text: string;
  new_text: string;
  replace_all?: boolean;
}

export const withLineFeeds = (text: string): string => text.replace(/\r\n/g, '\n');

/** A splice for each place where `old_text` is. */
export function findAll(text: string, { old_text, new_text }: Replacement): Splice[] {
  const wanted = (text.includes(old_text) ? old_text : withLineFeeds(old_text)).toWellFormed();
  const splices: Splice[] = [];
  for (let start = text.indexOf(wanted); start !== -1; start = text.indexOf(wanted, start + wanted.length))
    splices.push({ start, end: start + wanted.length, text: withLineFeeds(new_text) });
  return splices;
}

export function checkCount(count: number, name: string, { replace_all }: Replacement): void {
  if (count === 0) throw new ClewError('invalid', `old_text is not in ${name}. Read the file again.`);
  if (count === 1 || replace_all) return;
  const times = countOf(count, 'time');
  throw new ClewError('invalid', `old_text occurs ${times} in ${name}. Give more of it, or set replace_all.`);
}

export const applySplices = (text: string, splices: Splice[]): string =>
  splices.map((splice, index) => text.slice(splices[index - 1]?.end, splice.start) + splice.text).join('') +
  text.slice(splices.at(-1)?.end);
