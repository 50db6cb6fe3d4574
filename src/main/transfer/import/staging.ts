// New files wait here and are synced together, as a sync for each would take most of an import's time.
// Only then do they get their names, blobs first, so a log never appears before its blobs or in part.
import { createHash } from 'node:crypto';
import { closeSync, openSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Clock } from '../../../shared/clock.ts';
import { KIB, MIB } from '../../../shared/limits.ts';
import type { BlobRef } from '../../../shared/log/content.ts';
import { BlobStore } from '../../store/blobs/blob-store.ts';
import { Hold } from '../../store/blobs/holds.ts';
import { renameWithRetriesSync } from '../../disk/atomic-write.ts';
import { makeFolder, PRIVATE_FILE, syncFolder } from '../../disk/folders.ts';
import { notSaved } from '../../disk/fs-errors.ts';

const BATCH = { files: 256, bytes: 32 * MIB };
/** Syncs that overlap share the disk's flushes. More would hold up the other file calls of the process. */
const SYNCS_AT_ONCE = 16;
const WRITE_CHARACTERS = 256 * KIB;

function saving<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw notSaved(dirname(path), error);
  }
}

export class StagedFile implements Disposable {
  readonly path: string;
  size = 0;
  #descriptor: number | undefined;
  #text = '';

  constructor(path: string) {
    this.path = path;
    this.#descriptor = saving(path, () => openSync(path, 'wx', PRIVATE_FILE));
  }

  write(content: string | Uint8Array): void {
    this.size += content.length;
    if (typeof content === 'string' && (this.#text += content).length < WRITE_CHARACTERS) return;
    this.#flush();
    if (typeof content !== 'string') this.#put(content);
  }

  async writeAll(chunks: AsyncIterable<Uint8Array>): Promise<void> {
    for await (const chunk of chunks) this.write(chunk);
  }

  end(): void {
    this.#flush();
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #flush(): void {
    if (this.#text !== '') this.#put(this.#text);
    this.#text = '';
  }

  #put(content: string | Uint8Array): void {
    saving(this.path, () => writeFileSync(this.#descriptor ?? -1, content));
  }
}

/** Those that are not yet committed can be read like any other. */
class StagedBlobs extends BlobStore {
  readonly #staging: Staging;

  constructor(folder: string, clock: Clock, staging: Staging) {
    super(folder, clock);
    this.#staging = staging;
  }

  override path(hash: string): string {
    return this.#staging.whereIs(super.path(hash));
  }

  override put(bytes: Uint8Array): Promise<BlobRef> {
    return this.putStream([bytes]);
  }

  override async putStream(chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<BlobRef> {
    using file = this.#staging.newFile();
    const digest = createHash('sha256');
    for await (const chunk of chunks) {
      digest.update(chunk);
      file.write(chunk);
    }
    const hash = digest.digest('hex');
    this.#staging.hold.add(hash);
    this.#staging.addSupport(file, super.path(hash));
    return { hash, size: file.size };
  }
}

interface Waiting {
  staged: string;
  onNamed?: () => void;
}
/** By the path that each file will have. */
type Batch = Map<string, Waiting>;

/** The caller holds the import lock, so nothing else uses the staging folder. */
export class Staging implements Disposable {
  readonly blobs: BlobStore;
  /** A blob may get its name several batches before the log that refers to it. */
  readonly hold: Hold;
  readonly #folder: string;
  readonly #clock: Clock;
  readonly #supports: Batch = new Map();
  readonly #logs: Batch = new Map();
  #bytes = 0;
  #made = 0;

  constructor(threadsFolder: string, blobsFolder: string, clock: Clock) {
    this.#folder = join(threadsFolder, 'importing');
    this.#clock = clock;
    this.blobs = new StagedBlobs(blobsFolder, clock, this);
    this.hold = new Hold(this.blobs.holds.folder);
    // What an import that was killed left behind.
    this[Symbol.dispose]();
    makeFolder(this.#folder);
  }

  get isFull(): boolean {
    return this.#supports.size + this.#logs.size >= BATCH.files || this.#bytes >= BATCH.bytes;
  }

  newFile(): StagedFile {
    return new StagedFile(join(this.#folder, String(this.#made++)));
  }

  whereIs(path: string): string {
    return this.#supports.get(path)?.staged ?? path;
  }

  /** A file that a log refers to. */
  addSupport(file: StagedFile, path: string): void {
    this.#add(this.#supports, file, path);
    // A sweep spares recently used blobs, judged by their modification time.
    utimesSync(file.path, this.#clock.now(), this.#clock.now());
  }

  addLog(file: StagedFile, path: string, onNamed: () => void): void {
    this.#add(this.#logs, file, path, onNamed);
  }

  /** Commits, if that log is waiting, so that it can be read. */
  async settle(log: string): Promise<void> {
    if (this.#logs.has(log)) await this.commit();
  }

  async commit(): Promise<void> {
    try {
      const files = [...this.#supports.values(), ...this.#logs.values()];
      while (files.length > 0) await Promise.all(files.splice(0, SYNCS_AT_ONCE).map(syncFile));
      await renameIntoPlace(this.#supports);
      await renameIntoPlace(this.#logs);
    } catch (error) {
      throw notSaved(dirname(this.#folder), error);
    } finally {
      this.#supports.clear();
      this.#logs.clear();
      this.#bytes = 0;
    }
  }

  [Symbol.dispose](): void {
    this.hold[Symbol.dispose]();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #add(batch: Batch, file: StagedFile, path: string, onNamed?: () => void): void {
    file.end();
    const replaced = batch.get(path);
    if (replaced) rmSync(replaced.staged);
    batch.set(path, { staged: file.path, onNamed });
    this.#bytes += file.size;
  }
}

async function syncFile({ staged }: Waiting): Promise<void> {
  await using file = await open(staged, 'r+');
  await file.datasync();
}

async function renameIntoPlace(batch: Batch): Promise<void> {
  const folders = [...new Set(batch.keys().map((path) => dirname(path)))];
  for (const folder of folders) makeFolder(folder);
  for (const [path, { staged, onNamed }] of batch) {
    renameWithRetriesSync(staged, path);
    onNamed?.();
  }
  await Promise.all(folders.map(syncFolder));
}
