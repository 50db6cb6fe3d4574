// The values in the secret files below a folder. It is searched again only if a watcher cannot rule out new ones.
import { readdirSync, readFileSync, statSync, type Stats } from 'node:fs';
import { basename, join } from 'node:path';
import { KIB } from '../../../shared/limits.ts';
import { isFolder } from '../../disk/folders.ts';
import { errnoOf } from '../../disk/fs-errors.ts';
import { Serial } from '../../disk/serial.ts';
import { decodeText } from '../../disk/text.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import { toPath, toText } from '../git/paths.ts';
import { isSecretFile, secretFilesIn } from '../policy/secret-files.ts';
import { Watcher } from '../watcher.ts';
import type { Secret, SecretSource } from './masker.ts';
import { secretsInFile } from './secret-values.ts';

/** A project such as a whole home folder is searched only this far, nearest folders first. */
const MOST_FOLDERS = 20_000;
const SHARE_OF_WATCHES = 1 / 16;
const FILE_BYTES = 256 * KIB;
/** Other people's code, whose keys are samples. */
const SKIPPED = new Set(['.git', 'node_modules', 'site-packages', '__pycache__', '.cache']);
/** Failures that say nothing of the file. */
const OWN_SHORTAGES = ['EMFILE', 'ENFILE', 'ENOMEM'];
/** File times are coarse, so a second change this soon after the first may leave the same one. FAT counts two seconds. */
const settledMs = ({ ctimeMs }: Stats) => (ctimeMs % 1000 === 0 ? 2050 : 50);

interface Listing {
  folders: string[];
  files: string[];
}

/** Skips a file that is gone, forbidden or on a dead mount: no command that Clew starts could print it either. */
function unlessOutOfReach<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const errno = errnoOf(error);
    if (errno === undefined || OWN_SHORTAGES.includes(errno)) throw error;
    return undefined;
  }
}

/** Remembers what `read` made of each path, until the path changes. */
function untilChanged<T>(read: (path: string, stats: Stats) => T): (path: string) => T | undefined {
  const known = new Map<string, { stamp: string | undefined; value: T }>();
  return (path) =>
    unlessOutOfReach(() => {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
      const last = known.get(path);
      if (last?.stamp === stamp) return last.value;
      const isSettled = Math.abs(Date.now() - stats.ctimeMs) > settledMs(stats);
      const value = read(path, stats);
      known.set(path, { stamp: isSettled ? stamp : undefined, value });
      return value;
    });
}

function list(folder: string): Listing {
  const entries = readdirSync(folder, { withFileTypes: true });
  const names = (isFolder: boolean) =>
    entries.flatMap((entry) => (entry.isDirectory() === isFolder ? entry.name : []));
  return {
    folders: names(true).flatMap((name) => (SKIPPED.has(name) ? [] : join(folder, name))),
    files: secretFilesIn(folder, names(false)),
  };
}

const readSecrets = (path: string, stats: Stats): Secret[] =>
  stats.isFile() && stats.size <= FILE_BYTES
    ? secretsInFile(basename(path), decodeText(readFileSync(path)))
    : [];

const mayBringSecrets = (path: string): boolean =>
  isSecretFile(path) || unlessOutOfReach(() => isFolder(path)) !== false;

export class FolderSecrets implements SecretSource {
  readonly #root: string;
  readonly #mostFolders: number;
  readonly #watcher: Watcher;
  readonly #searches = new Serial();
  readonly #listingOf = untilChanged(list);
  readonly #secretsOf = untilChanged(readSecrets);
  /** The root, and the folders in which the last search found secret files. */
  #holding: string[];

  /** Until it is refreshed, it knows only the files directly in `root`. */
  constructor(root: string, mostFolders = MOST_FOLDERS) {
    this.#mostFolders = mostFolders;
    this.#root = root;
    this.#watcher = new Watcher(root, SHARE_OF_WATCHES);
    this.#holding = [root];
  }

  files(): string[] {
    return this.#holding.flatMap((folder) => this.#listingOf(folder)?.files ?? []);
  }

  /** Not, for instance, a bundle of certificates. */
  filesWithValues(): string[] {
    return this.files().filter((file) => this.#secretsOf(file)?.length);
  }

  current(): Secret[] {
    return this.files().flatMap((file) => this.#secretsOf(file) ?? []);
  }

  /** One at a time, so that a second caller does not take a search that is under way for done. */
  refresh(): Promise<void> {
    return this.#searches.run(async () => {
      const changed = await this.#watcher.drain();
      if (changed && !changed.values().some((path) => mayBringSecrets(join(this.#root, toText(path)))))
        return;
      await this.#search().catch((error: unknown) => {
        this.close();
        throw error;
      });
    });
  }

  close(): void {
    this.#watcher.close();
  }

  async #search(): Promise<void> {
    await this.#watcher.start();
    const folders = [this.#root];
    const holding = new Set(folders);
    const slice = new TimeSlice();
    for (const folder of folders) {
      this.#watcher.add(toPath(folder.slice(this.#root.length + 1)));
      const listing = this.#listingOf(folder);
      if (listing?.files.length) holding.add(folder);
      folders.push(...(listing?.folders.slice(0, this.#mostFolders - folders.length) ?? []));
      if (slice.expired) await slice.yield();
    }
    this.#holding = [...holding];
  }
}
