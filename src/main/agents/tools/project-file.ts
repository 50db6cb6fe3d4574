import { readFile, stat } from 'node:fs/promises';
import { ClewError } from '../../../shared/errors.ts';
import { MIB } from '../../../shared/limits.ts';
import { ignoreMissing } from '../../disk/fs-errors.ts';

const FILE_BYTES = 64 * MIB;

/** Undefined if there is no such file. A pipe or a device would never end, so it is refused. */
export async function readProjectFile(path: string, name: string): Promise<Buffer | undefined> {
  const stats = await stat(path).catch(ignoreMissing);
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new ClewError('invalid', `${name} is a folder. Use the list tool.`);
  if (!stats.isFile()) throw new ClewError('invalid', `${name} is not an ordinary file.`);
  if (stats.size > FILE_BYTES) {
    throw new ClewError(
      'too_large',
      `${name} is larger than ${FILE_BYTES / MIB} MiB. Use grep or the shell.`,
    );
  }
  return readFile(path);
}
