// Which blobs each log, transcript and draft refers to. The cache spares reading the files that have not changed.
import { statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { writeForgettable } from '../../disk/atomic-write.ts';
import { fileMark } from '../../disk/file-mark.ts';
import { listFolder } from '../../disk/folders.ts';
import { readDerivedJson } from '../../disk/json-file.ts';
import { chunksOf } from '../../disk/lines.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import { ignoreNotSaved } from './stored-text.ts';

export const MAY_USE_BLOBS = /\.(jsonl|parent\.md|torn|damaged)$|(?<!\.meta|\.branches)\.json$/;

/** Not parsed, so that damaged lines and newer formats count. A tool's `file` has the hash of a project's file, which is no blob. */
const REFERENCE = /"file":\{"path":"(?:[^"\\]|\\.){0,4096}","hash"|"hash"\s*:\s*"([0-9a-f]{64})/g;
const LONGEST_MATCH = 128;
/** A reference can move from a file not yet looked at to one already passed, so a change means another pass. */
const MOST_PASSES = 4;

/** The start of a hash. Two that share it only keep a blob that could have gone. */
export const shortHash = (hash: string): string => hash.slice(0, 12);

/** The hashes that `pattern` captures in a file. None if it is missing. */
export async function hashesIn(path: string, pattern = REFERENCE): Promise<Set<string>> {
  const hashes = new Set<string>();
  const slice = new TimeSlice();
  let overlap = '';
  for (const chunk of chunksOf(path)) {
    // Without its NULs, a log that an editor saved as UTF-16 matches too.
    const text = overlap + chunk.toString('latin1').replaceAll('\0', '');
    // Copied, as a slice of a string keeps all of it in memory.
    for (const [, hash] of text.matchAll(pattern)) if (hash) hashes.add(Buffer.from(hash).toString());
    overlap = text.slice(-LONGEST_MATCH);
    if (slice.expired) await slice.yield();
  }
  return hashes;
}

/** A file's path, its state when it was read, and its short hashes with spaces between. */
const Rows = z.array(z.tuple([z.string(), z.string(), z.string()]));
const checksumOf = (rows: z.infer<typeof Rows>) => crc32(JSON.stringify(rows));
const Cached = z
  .object({ version: z.literal(1), checksum: z.int(), rows: Rows })
  .refine(({ checksum, rows }) => checksum === checksumOf(rows));

export class References {
  readonly #folders: string[];
  readonly #cacheFile: string;
  #files: Map<string, { state: string; hashes: string }>;

  constructor(folders: string[], cacheFolder: string) {
    this.#folders = folders;
    this.#cacheFile = join(cacheFolder, 'blob-references.json');
    const rows = readDerivedJson(this.#cacheFile, Cached)?.rows ?? [];
    this.#files = new Map(rows.map(([path, state, hashes]) => [path, { state, hashes }]));
  }

  /** Catches up with the files. It fails if one cannot be read. */
  async refresh(): Promise<void> {
    for (let pass = 0; pass < MOST_PASSES; pass++) if (!(await this.#readChanged())) return;
  }

  async save(): Promise<void> {
    const rows: z.infer<typeof Rows> = [...this.#files].map(([path, file]) => [
      path,
      file.state,
      file.hashes,
    ]);
    const cached = { version: 1, checksum: checksumOf(rows), rows };
    await writeForgettable(this.#cacheFile, JSON.stringify(cached)).catch(ignoreNotSaved);
  }

  shortHashesOf(path: string): string[] {
    const hashes = this.#files.get(path)?.hashes;
    return hashes ? hashes.split(' ') : [];
  }

  unusedAmong(hashes: string[]): string[] {
    const unused = new Set(hashes.map(shortHash));
    for (const path of this.#files.keys()) for (const used of this.shortHashesOf(path)) unused.delete(used);
    return hashes.filter((hash) => unused.has(shortHash(hash)));
  }

  /** Says whether any file was new or had changed. */
  async #readChanged(): Promise<boolean> {
    const slice = new TimeSlice();
    const known = this.#files;
    this.#files = new Map();
    let changed = false;
    for (const folder of this.#folders) {
      for (const name of listFolder(folder).filter((entry) => MAY_USE_BLOBS.test(entry))) {
        if (slice.expired) await slice.yield();
        const path = folder + sep + name;
        const stats = statSync(path, { throwIfNoEntry: false });
        if (!stats?.isFile()) continue;
        const state = fileMark(stats);
        let file = known.get(path);
        if (file?.state !== state) {
          file = { state, hashes: [...(await hashesIn(path))].map(shortHash).join(' ') };
          changed = true;
        }
        this.#files.set(path, file);
      }
    }
    return changed;
  }
}
