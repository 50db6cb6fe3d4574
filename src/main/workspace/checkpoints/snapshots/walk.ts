// Finds the files and folders of a project that belong in a snapshot. It does not look inside files.
import { accessSync, constants, type Dirent, readdirSync, type Stats } from 'node:fs';
import { ClewError } from '../../../../shared/errors.ts';
import { unlessUnreadable } from '../../../disk/fs-errors.ts';
import {
  childOf,
  covers,
  foldersAbove,
  locate,
  lstatAt,
  nameOf,
  parentOf,
  type Path,
  permissionsOf,
  stampOf,
} from '../../git/paths.ts';
import type { Tracked } from '../../git/user-repository.ts';
import { Budget } from './budget.ts';
import type { FileTree } from './file-tree.ts';
import type { Candidate, IgnoreRules } from './ignore-rules.ts';

interface Listing {
  stamp: string | null;
  files: Path[];
  folders: Path[];
  repositories: Path[];
}

/** What each folder held when it was last read. */
export type Listings = Map<Path, Listing>;

export interface Scope {
  /** Clew's own folders. */
  excluded: Set<Path>;
  /** Treated as ignored, although no rule says so. */
  spared: Set<Path>;
  /** Paths to take even if they are ignored. What is in such a folder stays ignored. */
  forced: Set<Path>;
}

export interface WalkOptions extends Scope {
  root: string;
  tracked: Tracked;
  rules: IgnoreRules;
  /** What the last scan held, which the budget does not count. */
  held: FileTree;
  /** Whether the whole project is new to the budget, and so is taken or left out as one. */
  isNew: boolean;
  listings: Listings;
  /** Called before a folder is read. */
  onEnter: (folder: Path) => void;
}

export interface Found {
  /** All that is not a folder. */
  files: Path[];
  folders: Map<Path, number>;
  unreadable: Path[];
  repositories: Path[];
  ignored: Path[];
  /** Those of `ignored` that no rule ignores. */
  spared: Path[];
  /** The topmost new paths that did not fit the budget. */
  excess: Set<Path>;
}

/** `top` is the topmost new path at or above it, if any. */
type Undecided = Candidate & { top: Path | undefined };

/** Git refuses the name in any case of letters. */
export const isGitName = (name: string): boolean => /^\.git$/i.test(name);

function entriesOf(place: string | Buffer): Dirent<string | Buffer>[] {
  try {
    return readdirSync(place, { encoding: 'latin1', withFileTypes: true });
  } catch {
    // If the file system does not say which entries are folders, Node looks each one up by name. That fails for
    // a name beyond ASCII unless it is a buffer, and buffers take twice as long.
    return readdirSync(place, { encoding: 'buffer', withFileTypes: true });
  }
}

export class Walk {
  readonly #options: WalkOptions;
  readonly #forcedFolders: Set<Path>;
  readonly #budget = new Budget();
  readonly #found: Omit<Found, 'excess'> = {
    files: [],
    folders: new Map(),
    unreadable: [],
    repositories: [],
    ignored: [],
    spared: [],
  };
  /** What only the ignore rules can decide. */
  #undecided: Undecided[] = [];

  constructor(options: WalkOptions) {
    this.#options = options;
    this.#forcedFolders = foldersAbove(options.forced).union(options.forced);
  }

  /** Finds all that is at or below the starts. Each is the root, or lies in a folder that snapshots hold. */
  async from(starts: Path[]): Promise<Found> {
    for (const start of starts) this.#start(start);
    // One depth a round, so that nothing inside an ignored folder is ever listed.
    while (this.#undecided.length > 0) {
      const round = this.#undecided.filter(({ top }) => !this.#isLeftOut(top));
      this.#undecided = [];
      const isIgnored = await this.#options.rules.decide(round);
      for (const each of round) {
        if (isIgnored(each)) this.#found.ignored.push(each.path);
        else if (covers(this.#options.spared, each.path)) this.#found.spared.push(each.path);
        else this.#takeUntracked(each);
      }
    }
    const excess = this.#budget.excess();
    const within = (paths: Path[]) =>
      excess.size > 0 ? paths.filter((path) => !covers(excess, path)) : paths;
    const { files, folders, unreadable, repositories, ignored, spared } = this.#found;
    if (excess.size > 0) for (const path of folders.keys()) if (covers(excess, path)) folders.delete(path);
    return {
      files: within(files),
      folders,
      unreadable: within(unreadable),
      repositories: within(repositories),
      ignored: within([...ignored, ...spared]),
      spared: within(spared),
      excess,
    };
  }

  #start(path: Path): void {
    const { root, isNew } = this.#options;
    if (path === '') {
      this.#enter('', isNew ? '' : undefined);
      if (!this.#found.folders.has('')) throw new ClewError('unavailable', `${root} cannot be read.`);
      return;
    }
    const stats = lstatAt(root, path);
    if (!stats) return;
    if (isGitName(nameOf(path))) this.#meetRepository(path);
    else if (stats.isDirectory()) this.#meetFolder(path, undefined);
    else this.#meetFile(path, undefined);
  }

  #meetRepository(path: Path): void {
    if (parentOf(path) !== '') this.#found.repositories.push(path);
  }

  #meetFile(path: Path, top: Path | undefined): void {
    const { tracked, forced } = this.#options;
    if (tracked.files.has(path) || forced.has(path)) this.#found.files.push(path);
    else this.#undecided.push({ path, isFolder: false, top });
  }

  #meetFolder(path: Path, top: Path | undefined): void {
    const { tracked, excluded } = this.#options;
    if (excluded.has(path)) return;
    if (tracked.folders.has(path) || this.#forcedFolders.has(path)) this.#enter(path, top);
    else this.#undecided.push({ path, isFolder: true, top });
  }

  #takeUntracked({ path, isFolder, top }: Undecided): void {
    const { root, held } = this.#options;
    if (top === undefined && !(isFolder ? held.hasFolder(path) : held.get(path))) {
      top = path;
      this.#budget.chargeEntries(top, 1);
    }
    if (this.#isLeftOut(top)) return;
    if (isFolder) return this.#enter(path, top);
    if (top !== undefined) this.#budget.chargeFile(top, lstatAt(root, path)?.size ?? 0);
    this.#found.files.push(path);
  }

  #isLeftOut(top: Path | undefined): boolean {
    return top !== undefined && this.#budget.isExhausted(top);
  }

  #enter(folder: Path, top: Path | undefined): void {
    this.#options.onEnter(folder);
    const now = Date.now();
    const stats = lstatAt(this.#options.root, folder);
    if (!stats?.isDirectory()) return;
    const listing = this.#list(folder, stats, now);
    if (!listing) {
      this.#found.unreadable.push(folder);
      return;
    }
    this.#found.folders.set(folder, permissionsOf(stats));
    if (top !== undefined) this.#budget.chargeEntries(top, listing.files.length + listing.folders.length);
    if (this.#isLeftOut(top)) return;
    for (const path of listing.repositories) this.#meetRepository(path);
    for (const path of listing.files) this.#meetFile(path, top);
    for (const path of listing.folders) this.#meetFolder(path, top);
  }

  #list(folder: Path, stats: Stats, now: number): Listing | undefined {
    const { root, listings } = this.#options;
    const stamp = stampOf(stats, now);
    const known = listings.get(folder);
    if (stamp !== null && known?.stamp === stamp) return known;
    return unlessUnreadable(() => {
      const listing: Listing = { stamp, files: [], folders: [], repositories: [] };
      const place = locate(root, folder);
      accessSync(place, constants.X_OK);
      for (const entry of entriesOf(place)) {
        const name = entry.name.toString('latin1');
        const kind = isGitName(name) ? 'repositories' : entry.isDirectory() ? 'folders' : 'files';
        listing[kind].push(childOf(folder, name));
      }
      listings.set(folder, listing);
      return listing;
    });
  }
}
