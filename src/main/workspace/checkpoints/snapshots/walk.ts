// Finds the files and folders of a worktree that belong in a snapshot. It does not look inside files.
import { accessSync, constants, readdirSync, type Stats } from 'node:fs';
import { ClewError } from '../../../../shared/errors.ts';
import { errnoOf, isMissing } from '../../../disk/fs-errors.ts';
import {
  childOf,
  covers,
  foldersAbove,
  locate,
  lstatAt,
  type Path,
  permissionsOf,
  stampOf,
} from '../../git/paths.ts';
import type { UserRepository } from '../../git/user-repository.ts';

const UNTRACKED_FILES = 500_000;

interface Listing {
  stamp: string | null;
  files: Path[];
  folders: Path[];
  repositories: Path[];
}

export interface Scope {
  /** Clew's own folders. */
  excluded: Set<Path>;
  /** Treated as ignored, although no rule says so. */
  spared: Set<Path>;
  /** Paths to take even if they are ignored. What is in such a folder stays ignored. */
  forced: Set<Path>;
}

export interface Found {
  /** All that is not a folder. */
  files: Path[];
  tracked: Set<Path>;
  folders: Map<Path, number>;
  unreadable: Path[];
  repositories: Path[];
  ignored: Path[];
  /** Those of `ignored` that no rule ignores. */
  spared: Path[];
}

export const tooMuchUntracked = (amount: string): ClewError =>
  new ClewError('too_large', `The project has over ${amount} that git neither tracks nor ignores.`);

export class Walker {
  readonly #worktree: string;
  readonly #repository: UserRepository;
  #listings = new Map<Path, Listing>();

  constructor(worktree: string, repository: UserRepository) {
    this.#worktree = worktree;
    this.#repository = repository;
  }

  async walk({ excluded, spared, forced }: Scope): Promise<Found> {
    const tracked = await this.#repository.tracked();
    const forcedFolders = foldersAbove(forced).union(forced);
    const listings = new Map<Path, Listing>();
    const found: Found = {
      files: [],
      tracked: tracked.files,
      folders: new Map(),
      unreadable: [],
      repositories: [],
      ignored: [],
      spared: [],
    };
    /** What only the ignore rules can decide, and whether each is a folder. */
    let undecided = new Map<Path, boolean>();

    const enter = (folder: Path) => {
      const lookedAt = Date.now();
      const stats = lstatAt(this.#worktree, folder);
      if (!stats?.isDirectory()) return;
      const listing = this.#list(folder, stats, lookedAt);
      if (!listing) {
        found.unreadable.push(folder);
        return;
      }
      listings.set(folder, listing);
      found.folders.set(folder, permissionsOf(stats));
      if (folder) found.repositories.push(...listing.repositories);
      for (const file of listing.files) {
        if (tracked.files.has(file) || forced.has(file)) found.files.push(file);
        else undecided.set(file, false);
      }
      for (const child of listing.folders) {
        if (excluded.has(child)) continue;
        if (tracked.folders.has(child) || forcedFolders.has(child)) enter(child);
        else undecided.set(child, true);
      }
    };

    enter('');
    if (!found.folders.has('')) throw new ClewError('unavailable', `${this.#worktree} cannot be read.`);
    // One depth a round, so that nothing inside an ignored folder is ever listed.
    while (undecided.size > 0) {
      if (found.files.length + undecided.size > tracked.files.size + UNTRACKED_FILES)
        throw tooMuchUntracked(`${UNTRACKED_FILES.toLocaleString('en')} files`);
      const round = undecided;
      undecided = new Map();
      const ignored = await this.#repository.ignoredAmong([...round.keys()]);
      for (const [path, isFolder] of round) {
        if (ignored.has(path)) found.ignored.push(path);
        else if (covers(spared, path)) found.spared.push(path);
        else if (isFolder) enter(path);
        else found.files.push(path);
      }
    }
    this.#listings = listings;
    return { ...found, ignored: [...found.ignored, ...found.spared] };
  }

  /** Undefined if the folder cannot be read. */
  #list(folder: Path, stats: Stats, lookedAt: number): Listing | undefined {
    const stamp = stampOf(stats, lookedAt);
    const known = this.#listings.get(folder);
    if (stamp !== null && known?.stamp === stamp) return known;
    const listing: Listing = { stamp, files: [], folders: [], repositories: [] };
    const place = locate(this.#worktree, folder);
    try {
      accessSync(place, constants.X_OK);
      for (const entry of readdirSync(place, { encoding: 'buffer', withFileTypes: true })) {
        const name = entry.name.toString('latin1');
        // Git refuses the name in any case of letters.
        const kind = /^\.git$/i.test(name) ? 'repositories' : entry.isDirectory() ? 'folders' : 'files';
        listing[kind].push(childOf(folder, name));
      }
    } catch (error) {
      if (isMissing(error) || ['EACCES', 'EPERM'].includes(errnoOf(error) ?? '')) return undefined;
      throw error;
    }
    return listing;
  }
}
