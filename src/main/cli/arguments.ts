import { resolve } from 'node:path';
import { InvalidArgumentError } from '@commander-js/extra-typings';
import { isFolder } from '../disk/folders.ts';

export const ID_HELP = 'a thread id, a unique prefix of one, or "last"';
export const JSON_HELP = 'print one JSON value';

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,14}$/.test(value)) throw new InvalidArgumentError('Expected a whole number from 1.');
  return Number(value);
}

export function existingFolder(value: string): string {
  if (!isFolder(value)) throw new InvalidArgumentError('There is no such folder.');
  return resolve(value);
}
