// A file to import from, whether it lies in a folder or in a zip. It is only ever read.
import { createReadStream, readdirSync, type Dirent } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import { KIB, MIB } from '../../../shared/limits.ts';
import { statIfReachable } from '../../disk/folders.ts';
import { isMissing } from '../../disk/fs-errors.ts';

export const CHUNK_BYTES = MIB;
/** Enough to tell a file's compression, encoding and layout. */
export const OPENING_BYTES = 4 * KIB;
/** The size limit of one line, chat or attached file, since each is held in memory. */
export const RECORD_BYTES = 128 * MIB;

export interface SourceFile {
  /** For the user. */
  label: string;
  name: string;
  /** Undefined inside a zip. */
  path?: string;
  size: number;
  modified: Date;
  read(): AsyncIterable<Buffer>;
  /** The file `name` in a folder relative to this file's. `name` is untrusted, and never treated as a path. */
  beside(folder: string, name: string): SourceFile | undefined;
  /** The uploads that came with this file, by the id at the start of their names. */
  uploads(): Map<string, SourceFile>;
}

export const isPlainName = (name: string): boolean => /^[^/\\:\0]{1,250}$/.test(name);

export const uploadId = (name: string): string | undefined => /^file[-_][a-z\d]+/i.exec(name)?.[0];

/** An export keeps uploads beside its conversations, or at most this many folders down. */
const UPLOAD_DEPTH = 2;
const NEVER_HISTORY = new Set(['node_modules', '.git']);

type Unreadable = (path: string, error: unknown) => void;

/** In the order of their names. Links to folders are not followed. */
function* pathsIn(folder: string, depth: number, unreadable?: Unreadable): Generator<string> {
  let entries: Dirent[] = [];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (!isMissing(error)) unreadable?.(folder, error);
  }
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) yield path;
    else if (depth > 0 && !NEVER_HISTORY.has(entry.name)) yield* pathsIn(path, depth - 1, unreadable);
  }
}

/** The files on disk that one import reads. */
export class DiskFiles {
  readonly #uploads = new Map<string, Map<string, SourceFile>>();

  /** Undefined unless it is a regular file that can be reached. */
  at(path: string): SourceFile | undefined {
    const stats = statIfReachable(path);
    if (!stats?.isFile()) return undefined;
    return {
      label: path,
      name: basename(path),
      path,
      size: stats.size,
      modified: stats.mtime,
      read: () => createReadStream(path, { highWaterMark: Math.min(CHUNK_BYTES, stats.size + 1024) }),
      beside: (folder, name) =>
        isPlainName(name) ? this.at(resolve(dirname(path), folder, name)) : undefined,
      uploads: () => this.#uploadsIn(dirname(path)),
    };
  }

  under(folder: string, wanted: (name: string) => boolean, unreadable?: Unreadable): SourceFile[] {
    const paths = pathsIn(folder, Infinity, unreadable).filter((path) => wanted(basename(path)));
    return paths.toArray().flatMap((path) => this.at(path) ?? []);
  }

  #uploadsIn(folder: string): Map<string, SourceFile> {
    const known = this.#uploads.get(folder);
    if (known) return known;
    const uploads = new Map<string, SourceFile>();
    for (const path of pathsIn(folder, UPLOAD_DEPTH)) {
      const id = uploadId(basename(path));
      const file = id && this.at(path);
      if (id && file) uploads.set(id, file);
    }
    this.#uploads.set(folder, uploads);
    return uploads;
  }
}

export async function readAll(file: SourceFile): Promise<Buffer> {
  if (file.size > RECORD_BYTES)
    throw new ClewError('too_large', `it is larger than ${RECORD_BYTES / MIB} MiB`);
  return Buffer.concat(await Array.fromAsync(file.read()));
}

/** The first bytes of a stream, and a stream that still yields everything from the start. */
export async function peek(chunks: AsyncIterable<Buffer>) {
  const source = chunks[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (head.length < OPENING_BYTES) {
    const next = await source.next();
    if (next.done) break;
    head = head.length === 0 ? next.value : Buffer.concat([head, next.value]);
  }
  async function* whole() {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => source };
    } finally {
      await source.return?.();
    }
  }
  return { head, whole: whole() };
}

export async function beginsWith(file: SourceFile, magic: Buffer): Promise<boolean> {
  for await (const chunk of file.read()) return chunk.subarray(0, magic.length).equals(magic);
  return false;
}
