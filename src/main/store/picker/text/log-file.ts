// A log read by offset. The index knows where each message is, so it needs no sidecar.
import { closeSync, fstatSync, openSync, type Stats } from 'node:fs';
import { errnoOf } from '../../../disk/fs-errors.ts';
import { compareLog, type LogMark } from '../../threads/sidecars.ts';

export class LogFile implements Disposable {
  readonly descriptor: number;
  #stats: Stats | undefined;

  private constructor(descriptor: number) {
    this.descriptor = descriptor;
  }

  /** Undefined if the log is gone or may not be read, which the list reports. */
  static open(path: string): LogFile | undefined {
    try {
      return new LogFile(openSync(path, 'r'));
    } catch (error) {
      if (['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes(errnoOf(error) ?? '')) return undefined;
      throw error;
    }
  }

  get stats(): Stats {
    return (this.#stats ??= fstatSync(this.descriptor));
  }

  /** Whether it still begins with what it held when it had the mark. */
  continues(mark: LogMark): boolean {
    return compareLog(this.descriptor, this.stats, mark) !== 'rewritten';
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }
}
