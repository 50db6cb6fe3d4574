import { appendFileSync, closeSync, constants, fstatSync, openSync, truncateSync } from 'node:fs';
import { PRIVATE_FILE } from './folders.ts';
import { notSaved } from './fs-errors.ts';
import { LINE_FEED, readAt } from './lines.ts';
import { syncData } from './sync.ts';

export interface AppendOptions {
  /** Make the file if it is missing. Without this, a log that was removed is not brought back. */
  create?: boolean;
  /** Resolve only once the lines would survive a power cut. They survive a crash either way. */
  sync?: boolean;
}

/**
 * Appends values as JSON lines, all of them or none. The caller is the file's only writer.
 * If a crash left the last line incomplete, it is ended first, so that it cannot damage the new lines.
 */
export async function appendLines(path: string, values: unknown[], options: AppendOptions): Promise<void> {
  const flags = constants.O_RDWR | constants.O_APPEND | (options.create ? constants.O_CREAT : 0);
  let descriptor: number | undefined;
  let size: number | undefined;
  try {
    descriptor = openSync(path, flags, PRIVATE_FILE);
    size = fstatSync(descriptor).size;
    const torn = size > 0 && readAt(descriptor, size - 1, 1)[0] !== LINE_FEED;
    appendFileSync(descriptor, (torn ? '\n' : '') + values.map(toLine).join(''));
    if (options.sync) await syncData(descriptor);
  } catch (error) {
    if (size !== undefined) truncateBack(path, size);
    throw notSaved(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export const toLine = (value: unknown): string => `${JSON.stringify(value)}\n`;

/** By path, as Windows does not let a descriptor that appends truncate. */
function truncateBack(path: string, size: number): void {
  try {
    truncateSync(path, size);
  } catch {
    // What stays is a torn tail, which readers and the next append already cope with.
  }
}
