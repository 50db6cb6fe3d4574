// Writes git's loose objects without starting git, which would cost more than the writing.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createDeflate, deflateSync } from 'node:zlib';
import pLimit from 'p-limit';
import { ClewError } from '../../../../shared/errors.ts';
import { renameWithRetriesSync, uniqueSuffix } from '../../../disk/atomic-write.ts';
import { listFolder, makeFolder, PRIVATE_FILE, syncFolder } from '../../../disk/folders.ts';
import { openFile, syncData } from '../../../disk/sync.ts';
import { allSettledOrThrow } from '../../../../shared/all-settled.ts';
import type { CheckpointStore } from './store.ts';

const COMPRESSION = { level: constants.Z_BEST_SPEED };
/** Files that are synced at once, so that they share the disk's flushes. */
const WRITERS = 32;

export const loosePath = (store: CheckpointStore, id: string): string =>
  store.path('objects', id.slice(0, 2), id.slice(2));

/** The folders that hold loose objects, each named by the first two digits of their ids. */
export const looseFolders = (store: CheckpointStore): string[] =>
  listFolder(store.path('objects')).filter((name) => name.length === 2);

/** Git syncs the content of the objects that it writes, but not their names. */
export async function syncObjectFolders(store: CheckpointStore): Promise<void> {
  // A store that was copied may have lost its empty folders.
  const packs = listFolder(store.path('objects')).filter((name) => name === 'pack');
  const folders = ['', ...packs, ...looseFolders(store)];
  await inParallel(folders, (name) => syncFolder(store.path('objects', name)));
}

async function inParallel<T>(items: Iterable<T>, work: (item: T) => Promise<void>): Promise<void> {
  const limit = pLimit(WRITERS);
  await allSettledOrThrow(Array.from(items, (item) => limit(work, item)));
}

/** Objects get their ids as they are added, and are on disk once `flush` resolves. */
export class ObjectBatch {
  readonly #store: CheckpointStore;
  readonly #format: string;
  readonly #pending = new Map<string, Buffer>();
  readonly #unsynced = new Set<string>();

  constructor(store: CheckpointStore) {
    this.#store = store;
    this.#format = store.objectFormat();
  }

  /** `stored` is an object that the store is known to have, perhaps in a pack. */
  add(type: 'blob' | 'tree' | 'commit', content: Uint8Array, stored?: string): string {
    const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const id = createHash(this.#format).update(object).digest('hex');
    if (id !== stored) this.#pending.set(id, object);
    return id;
  }

  /** For a file that is too large to hold in memory. */
  async addLargeFile(place: string | Buffer): Promise<string> {
    await using source = await open(place, 'r');
    const { size } = await source.stat();
    const hash = createHash(this.#format);
    async function* object() {
      yield Buffer.from(`blob ${size}\0`);
      const stream = source.createReadStream({ end: Math.max(0, size - 1), autoClose: false });
      yield* stream;
      if (stream.bytesRead !== size)
        throw new ClewError('busy', `${String(place)} changed while it was read.`);
    }
    async function* hashed(chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) {
        hash.update(chunk);
        yield chunk;
      }
    }
    let id = '';
    await this.#publish(async (descriptor) => {
      const file = fs.createWriteStream('', { fd: descriptor, autoClose: false });
      await pipeline(object, hashed, createDeflate(COMPRESSION), file);
      return (id = hash.digest('hex'));
    });
    return id;
  }

  async flush(): Promise<void> {
    // A power cut can leave an empty file where git wrote an object without syncing it.
    const missing = [...this.#pending].filter(
      ([id]) => !fs.statSync(loosePath(this.#store, id), { throwIfNoEntry: false })?.size,
    );
    this.#pending.clear();
    await inParallel(missing, ([id, object]) =>
      this.#publish((descriptor) => {
        fs.writeFileSync(descriptor, deflateSync(object, COMPRESSION));
        return id;
      }),
    );
    await inParallel(this.#unsynced, syncFolder);
    this.#unsynced.clear();
  }

  /** An object gets its name only once its content is on disk. `write` returns the id. */
  async #publish(write: (descriptor: number) => string | Promise<string>): Promise<void> {
    const temporary = this.#store.path('objects', `tmp_obj${uniqueSuffix()}`);
    try {
      let path: string;
      {
        using file = openFile(temporary, 'wx', PRIVATE_FILE);
        path = loosePath(this.#store, await write(file.fd));
        await syncData(file.fd);
      }
      if (!fs.existsSync(dirname(path))) {
        makeFolder(dirname(path));
        this.#unsynced.add(this.#store.path('objects'));
      }
      renameWithRetriesSync(temporary, path);
      this.#unsynced.add(dirname(path));
    } catch (error) {
      fs.rmSync(temporary, { force: true });
      throw error;
    }
  }
}
