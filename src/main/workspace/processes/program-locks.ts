// A locked, empty file for each background program whose end is in no log yet. A free one is of a Clew that was killed.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { failedWith } from '../../../shared/errors.ts';
import { listFolder } from '../../disk/folders.ts';
import { blockForLock, tryLock } from '../../disk/lock.ts';
import type { Origin } from './program.ts';

const FOLDER = 'programs';

export interface Orphan {
  program: string;
  prompt_seq: number;
  /** For when its end has been logged. */
  remove(): void;
}

/** Undefined if the disk refuses, which is no reason to stop the program. */
export function lockProgram(
  locksFolder: string,
  { thread, prompt_seq }: Origin,
  program: string,
): Disposable | undefined {
  const path = join(locksFolder, FOLDER, `${thread}.${prompt_seq}.${program}`);
  try {
    const lock = blockForLock(path);
    return {
      [Symbol.dispose]() {
        using _lock = lock;
        rmSync(path, { force: true });
      },
    };
  } catch (error) {
    if (failedWith(error, 'not_saved')) return undefined;
    throw error;
  }
}

export function orphansOf(locksFolder: string, thread: string): Orphan[] {
  return listFolder(join(locksFolder, FOLDER)).flatMap((name) => {
    const [, owner, seq, program] = /^(.+)\.(\d+)\.(\w+)$/.exec(name) ?? [];
    if (owner !== thread || program === undefined) return [];
    const path = join(locksFolder, FOLDER, name);
    return isHeld(path)
      ? []
      : { program, prompt_seq: Number(seq), remove: () => rmSync(path, { force: true }) };
  });
}

function isHeld(path: string): boolean {
  using lock = tryLock(path, 'shared');
  return lock === undefined;
}
