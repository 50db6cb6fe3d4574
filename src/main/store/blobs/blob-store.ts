// Bytes stored once under their SHA-256.
import { createHash } from 'node:crypto';
import { closeSync, createReadStream, openSync, readFileSync, readSync, type ReadStream } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import { BlobHash } from '../../../shared/ids.ts';
import { KIB } from '../../../shared/limits.ts';
import type { BlobRef } from '../../../shared/log/content.ts';
import { parseInput } from '../../../shared/parse.ts';
import { writeAtomically, writeThenName } from '../../disk/atomic-write.ts';
import { sha256 } from '../../disk/sha256.ts';
import { unlessMissing } from '../../disk/fs-errors.ts';
import { readAt } from '../../disk/lines.ts';
import { Holds } from './holds.ts';

const SCRATCH_BYTES = 512 * KIB;

export class BlobStore {
  readonly folder: string;
  readonly holds: Holds;
  readonly #clock: Clock;
  #scratch: Buffer | undefined;

  constructor(folder: string, clock: Clock) {
    this.folder = folder;
    this.holds = new Holds(join(dirname(folder), 'locks', 'holds'));
    this.#clock = clock;
  }

  path(hash: string): string {
    return join(this.folder, parseInput(BlobHash, hash));
  }

  /** Writes even a blob that is already there: that mends a damaged copy, and races with no sweep. */
  async put(bytes: Uint8Array): Promise<BlobRef> {
    const hash = sha256(bytes);
    this.holds.add(hash);
    await writeAtomically(this.path(hash), bytes);
    await this.#markUsed(hash);
    return { hash, size: bytes.length };
  }

  /** Holds one chunk at a time, whatever the size. */
  async putStream(chunks: AsyncIterable<Uint8Array>): Promise<BlobRef> {
    const digest = createHash('sha256');
    const blob = { hash: '', size: 0 };
    async function* hashed() {
      for await (const chunk of chunks) {
        digest.update(chunk);
        blob.size += chunk.length;
        yield chunk;
      }
      blob.hash = digest.digest('hex');
    }
    await writeThenName(this.folder, hashed(), () => {
      this.holds.add(blob.hash);
      return blob.hash;
    });
    await this.#markUsed(blob.hash);
    return blob;
  }

  /** Undefined if the blob is missing, so that the thread still opens without it. */
  read(hash: string): Buffer | undefined {
    return unlessMissing(() => readFileSync(this.path(hash)));
  }

  /** Small reads reuse one buffer: in Electron, making a buffer takes longer than filling it. */
  readText(hash: string): string | undefined {
    const descriptor = this.#open(hash);
    if (descriptor === undefined) return undefined;
    try {
      const scratch = (this.#scratch ??= Buffer.allocUnsafe(SCRATCH_BYTES));
      const size = readSync(descriptor, scratch, 0, scratch.length, 0);
      return size < scratch.length ? scratch.toString('utf8', 0, size) : readFileSync(descriptor, 'utf8');
    } finally {
      closeSync(descriptor);
    }
  }

  readPart(hash: string, start: number, length: number): Buffer | undefined {
    const descriptor = this.#open(hash);
    if (descriptor === undefined) return undefined;
    try {
      return readAt(descriptor, start, length);
    } finally {
      closeSync(descriptor);
    }
  }

  stream(hash: string): ReadStream | undefined {
    const fd = this.#open(hash);
    return fd === undefined ? undefined : createReadStream('', { fd });
  }

  #open(hash: string): number | undefined {
    return unlessMissing(() => openSync(this.path(hash), 'r'));
  }

  /** A sweep spares recently used blobs, judged by their modification time. */
  #markUsed(hash: string): Promise<void> {
    const now = this.#clock.now();
    return utimes(this.path(hash), now, now);
  }
}

export const missingBlob = (hash: string) =>
  new ClewError('not_found', `The stored file ${hash} is missing.`);
