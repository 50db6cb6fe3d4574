// Lists what is in ignored folders, up to a budget, so that a rewind can name what was lost from them.
import { unlessUnreadable } from '../../../disk/fs-errors.ts';
import { opendirSync } from 'node:fs';
import { childOf, covers, locate, lstatAt, nameOf, type Path } from '../../git/paths.ts';
import { isDisposable } from './ignore-rules.ts';
import { type IgnoredContents, type Tables, traceOf } from './manifest.ts';
import { isGitName } from './walk.ts';

const ENTRIES_PER_FOLDER = 2000;
const ENTRIES_IN_ALL = 6000;
/** The state of every folder. Its own times add nothing to the list of what it holds. */
export const FOLDER = 'folder';

/** Keeps each folder's list until it is told to forget it. */
export class IgnoredLister {
  readonly #root: string;
  readonly #excluded: Set<Path>;
  readonly #onEnter: (folder: Path) => void;
  /** Null for a folder that is too large or cannot be read. */
  readonly #lists = new Map<Path, IgnoredContents | null>();
  #last: { ignored: Tables['ignored']; contents: IgnoredContents } | undefined;

  constructor(root: string, excluded: Set<Path>, onEnter: (folder: Path) => void) {
    this.#root = root;
    this.#excluded = excluded;
    this.#onEnter = onEnter;
  }

  forget(changed: Set<Path>): void {
    for (const folder of this.#lists.keys()) {
      if (!covers(changed, folder)) continue;
      this.#lists.delete(folder);
      this.#last = undefined;
    }
  }

  contentsOf(ignored: Tables['ignored']): IgnoredContents {
    if (this.#last?.ignored === ignored) return this.#last.contents;
    const folders = [...ignored].flatMap(([path, { folder }]) => (folder ? [path] : [])).sort();
    const contents: IgnoredContents = new Map();
    let budget = ENTRIES_IN_ALL;
    // What can be installed or built again comes last.
    for (const folder of folders.sort((a, b) => Number(isDisposable(a)) - Number(isDisposable(b)))) {
      if (budget <= 0) break;
      if (!this.#lists.has(folder)) this.#lists.set(folder, this.#list(folder));
      const list = this.#lists.get(folder);
      budget -= list?.size ?? ENTRIES_PER_FOLDER;
      for (const [path, state] of list ?? []) contents.set(path, state);
    }
    this.#last = { ignored, contents };
    return contents;
  }

  /** Counts before it reads any file's times, so a node_modules costs only the listing of a few folders. */
  #list(top: Path): IgnoredContents | null {
    const folders = [top];
    const files: Path[] = [];
    for (const folder of folders) {
      if (isGitName(nameOf(folder))) continue;
      this.#onEnter(folder);
      const fits = unlessUnreadable(() => {
        using entries = opendirSync(locate(this.#root, folder), { encoding: 'latin1' });
        for (let entry; (entry = entries.readSync());) {
          const path = childOf(folder, entry.name);
          if (!this.#excluded.has(path)) (entry.isDirectory() ? folders : files).push(path);
          if (folders.length + files.length > ENTRIES_PER_FOLDER) return false;
        }
        return true;
      });
      if (!fits) return null;
    }
    const list = new Map(folders.map((path) => [path, FOLDER]));
    for (const path of files) {
      const stats = lstatAt(this.#root, path);
      if (stats) list.set(path, traceOf(stats).state);
    }
    return list;
  }
}
