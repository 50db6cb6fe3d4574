import { readSync } from 'node:fs';
import { KIB } from '../../shared/limits.ts';
import { readAt } from './lines.ts';

const STRETCH_BYTES = 64 * KIB;

/** Reads the neighbouring lines of a page, in either order, with a few calls and one buffer. */
export class ReadAhead {
  readonly #descriptor: number;
  #buffer: Buffer | undefined;
  #start = Infinity;
  #end = Infinity;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  /** Nothing past `settled` is kept, as the file may still change there. */
  text(start: number, length: number, settled: number): string {
    if (length > STRETCH_BYTES) return readAt(this.#descriptor, start, length).toString();
    const end = start + length;
    const buffer = (this.#buffer ??= Buffer.allocUnsafe(STRETCH_BYTES));
    if (start < this.#start || end > this.#end) {
      this.#start = start < this.#start ? Math.max(0, end - buffer.length) : start;
      const wanted = Math.min(buffer.length, settled - this.#start);
      this.#end = this.#start + readSync(this.#descriptor, buffer, 0, wanted, this.#start);
    }
    return buffer.toString('utf8', start - this.#start, Math.min(end, this.#end) - this.#start);
  }
}
