// `<id>.ofs`: a fixed-width record for each line of the log, so that any event is a few reads away.
import { closeSync, openSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { writeAtomically } from '../../disk/atomic-write.ts';
import { readAt } from '../../disk/lines.ts';

export const KINDS = ['other', 'damaged', 'user', 'assistant', 'tool', 'system', 'unknown'] as const;
export type Kind = (typeof KINDS)[number];

export interface LineRecord {
  start: number;
  length: number;
  seq: number;
  kind: Kind;
  /** Turns and messages up to here, along the thread as it was visible when this was written. */
  turns: number;
  messages: number;
}

const WIDTH = 32;
const CHECKED = 28;
const BLOCK_RECORDS = 128;
/** Enough for the upper steps of a binary search to be read only once. */
const CACHED_BLOCKS = 64;

/** The records of one log: those on disk, read as needed, and then those not saved yet. */
export class Offsets {
  readonly #path: string;
  /** Seeds the checksums. It changes with each rebuild, so records from before an edit or an Erase fail. */
  readonly seed: number;
  readonly #stored: number;
  #added = Buffer.allocUnsafe(16 * WIDTH);
  #count: number;
  #descriptor: number | undefined;
  readonly #blocks = new Map<number, Buffer>();

  constructor(path: string, seed: number, stored: number) {
    this.#path = path;
    this.seed = seed;
    this.#stored = this.#count = stored;
  }

  get count(): number {
    return this.#count;
  }

  /** Undefined if the file does not hold that record intact. */
  get(position: number): LineRecord | undefined {
    const bytes = position < this.#stored ? this.#readStored(position) : this.#slot(position);
    if (!bytes || !this.#isIntact(bytes, position)) return;
    return {
      start: bytes.readUIntLE(0, 6),
      kind: KINDS[bytes.readUInt16LE(6)] ?? 'other',
      seq: bytes.readDoubleLE(8),
      length: bytes.readUInt32LE(16),
      turns: bytes.readUInt32LE(20),
      messages: bytes.readUInt32LE(24),
    };
  }

  add(record: LineRecord): void {
    if ((this.#count - this.#stored) * WIDTH === this.#added.length) {
      this.#added = Buffer.concat([this.#added], this.#added.length * 2);
    }
    const bytes = this.#slot(this.#count);
    bytes.writeUIntLE(record.start, 0, 6);
    bytes.writeUInt16LE(KINDS.indexOf(record.kind), 6);
    bytes.writeDoubleLE(record.seq, 8);
    bytes.writeUInt32LE(record.length, 16);
    bytes.writeUInt32LE(record.turns, 20);
    bytes.writeUInt32LE(record.messages, 24);
    bytes.writeUInt32LE(this.#checksum(bytes, this.#count), CHECKED);
    this.#count++;
  }

  /**
   * Needs no lock: two processes that add to one file write the same bytes to the same places.
   * False if the file that these records continue has been rebuilt by another.
   */
  async save(): Promise<boolean> {
    const added = this.#added.subarray(0, (this.#count - this.#stored) * WIDTH);
    if (this.#stored === 0) return writeAtomically(this.#path, added).then(() => true);
    await using file = await open(this.#path, 'r+');
    const last = this.#stored - 1;
    if (!this.#isIntact(readAt(file.fd, last * WIDTH, WIDTH), last)) return false;
    await file.write(added, 0, added.length, this.#stored * WIDTH);
    return true;
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #isIntact(bytes: Buffer, position: number): boolean {
    return bytes.length === WIDTH && bytes.readUInt32LE(CHECKED) === this.#checksum(bytes, position);
  }

  #checksum(bytes: Buffer, position: number): number {
    return crc32(bytes.subarray(0, CHECKED), (this.seed ^ position) >>> 0);
  }

  #slot(position: number): Buffer {
    const offset = (position - this.#stored) * WIDTH;
    return this.#added.subarray(offset, offset + WIDTH);
  }

  #readStored(position: number): Buffer | undefined {
    const first = position - (position % BLOCK_RECORDS);
    let block = this.#blocks.get(first);
    if (!block) {
      try {
        this.#descriptor ??= openSync(this.#path, 'r');
        block = readAt(this.#descriptor, first * WIDTH, BLOCK_RECORDS * WIDTH);
      } catch {
        return undefined;
      }
      if (this.#blocks.size === CACHED_BLOCKS) this.#blocks.clear();
      this.#blocks.set(first, block);
    }
    const offset = (position - first) * WIDTH;
    return block.subarray(offset, offset + WIDTH);
  }
}
