import { dirname } from 'node:path';
import type { z } from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import { removeTemporaries } from '../../disk/atomic-write.ts';
import { readJson, writeJson } from '../../disk/json-file.ts';
import { waitForLock } from '../../disk/lock.ts';
import { decodeText } from '../../disk/text.ts';

/** A JSON file that a person may edit too. It is read afresh each time, and never overwritten if it does not parse. */
export class EditableFile<T> {
  readonly #path: string;
  readonly #lockPath: string;
  readonly #schema: z.ZodType<T>;
  readonly #empty: () => T;

  constructor(path: string, lockPath: string, schema: z.ZodType<T>, empty: () => T) {
    this.#path = path;
    this.#lockPath = lockPath;
    this.#schema = schema;
    this.#empty = empty;
  }

  /** Fails as `damaged`, naming the file and the fault. */
  read(): T {
    return readJson(this.#path, this.#schema, decodeText) ?? this.#empty();
  }

  readOrEmpty(): { value: T; problem: string | null } {
    try {
      return { value: this.read(), problem: null };
    } catch (error) {
      return { value: this.#empty(), problem: messageOf(error) };
    }
  }

  change(change: (value: T) => T): Promise<void> {
    return rewriting(this.#path, this.#lockPath, () => writeJson(this.#path, change(this.read())));
  }
}

/** Runs `rewrite` while no other process changes the file. */
export async function rewriting(path: string, lockPath: string, rewrite: () => Promise<void>): Promise<void> {
  const lock = await waitForLock(lockPath);
  try {
    // A leftover temporary file may hold a key or a proposal that is about to be removed.
    await removeTemporaries(dirname(path), path);
    await rewrite();
  } finally {
    lock.release();
  }
}
