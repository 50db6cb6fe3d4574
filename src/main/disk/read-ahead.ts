import { readSync } from 'node:fs';
import { KIB } from '../../shared/limits.ts';
import { readAt } from './lines.ts';

const BUFFER_BYTES = 64 * KIB;

/**
 * Buffers reads of neighbouring lines, forward or backward.
 * With a read for each line, going through a long thread takes about twice as long.
 */
export class ReadAhead {
  readonly #descriptor: number;
  #buffer: Buffer | undefined;
  #start = Infinity;
  #end = Infinity;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  /** Nothing past `stableEnd` is kept, as the file may still change there. */
  text(start: number, length: number, stableEnd: number): string {
    if (length > BUFFER_BYTES) return readAt(this.#descriptor, start, length).toString();
    const end = start + length;
    const buffer = (this.#buffer ??= Buffer.allocUnsafe(BUFFER_BYTES));
    if (start < this.#start || end > this.#end) {
      this.#start = start < this.#start ? Math.max(0, end - buffer.length) : start;
      const wanted = Math.min(buffer.length, stableEnd - this.#start);
      this.#end = this.#start + readSync(this.#descriptor, buffer, 0, wanted, this.#start);
    }
    return buffer.toString('utf8', start - this.#start, Math.min(end, this.#end) - this.#start);
  }
}
