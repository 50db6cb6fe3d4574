// A project's private git directory: where it is, how it is made, and how git is run on it.
import { existsSync, readFileSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { ClewError } from '../../../../shared/errors.ts';
import { renameWithRetries, renameWithRetriesSync, writeAtomically } from '../../../disk/atomic-write.ts';
import { sha256 } from '../../../disk/sha256.ts';
import { listFolder, makeFolder, syncFolder } from '../../../disk/folders.ts';
import { readDerivedJson, readJson, writeJson } from '../../../disk/json-file.ts';
import { type Lock, tryLock, waitForLock } from '../../../disk/lock.ts';
import { type Git, type GitFailure, runGit } from '../../git/run-git.ts';
import { identityOf, lstatAt } from '../../git/paths.ts';
import type { RepositoryState } from '../../git/user-repository.ts';

const VERSION = 2;
const DESCRIPTION_FILE = 'worktree.json';
const LOCK_SUFFIX = '.lock';
const REMOVED_SUFFIX = '.removed';

const Description = z.looseObject({
  version: z.int(),
  worktree: z.string(),
  /** Of the worktree's root folder, by which it is known after a move. */
  identity: z.string(),
  /** Where it was before it was moved, as logs still name it. */
  former: z.array(z.string()).optional(),
  /** The permissions that a manifest need not list. */
  usual_mode: z.int(),
});
type Description = z.infer<typeof Description>;

/** Overrides every .gitattributes, so that bytes are stored as they are. */
const ATTRIBUTES = '* -text -eol -crlf -ident -filter -working-tree-encoding !diff\n';

const formatOf = (objectFormat: string) =>
  '[core]\n\tbare = true\n\trepositoryFormatVersion = ' +
  (objectFormat === 'sha1' ? '0\n' : `1\n[extensions]\n\tobjectFormat = ${objectFormat}\n`);

const SETTINGS = [
  `core.fileMode=${String(process.platform !== 'win32')}`,
  'core.symlinks=true',
  'core.longPaths=true',
  // These guard checkouts, which git never makes here; left on, they would refuse ordinary names.
  'core.protectNTFS=false',
  'core.protectHFS=false',
  // An undo point may be the only copy of a file, and it shares objects with every earlier scan.
  'core.fsync=objects,pack-metadata,reference',
  'core.fsyncMethod=batch',
  'repack.writeBitmaps=false',
  'user.name=Clew',
  'user.email=clew@localhost',
].flatMap((setting) => ['-c', setting]);

const removeFolder = (path: string) => rm(path, { recursive: true, force: true });

/** A file name and ref name for any text. */
export const keyOf = (text: string): string => sha256(text).slice(0, 24);

export class CheckpointStore {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  static of(root: string, worktree: string): CheckpointStore {
    const label = basename(worktree)
      .replace(/[^\w-]/g, '_')
      .slice(0, 32);
    return new CheckpointStore(join(root, `${label}-${keyOf(worktree)}`));
  }

  static all(root: string): CheckpointStore[] {
    return listFolder(root)
      .filter((name) => !name.endsWith(REMOVED_SUFFIX))
      .map((name) => new CheckpointStore(join(root, name)))
      .filter((store) => store.exists());
  }

  path(...names: string[]): string {
    return join(this.folder, ...names);
  }

  exists(): boolean {
    return existsSync(this.path(DESCRIPTION_FILE));
  }

  /** Git does not always say why a write failed. When it does, it may have freed some space as it left. */
  isDiskFull({ message }: GitFailure): boolean {
    return (
      message.includes('No space left on device') || (this.exists() && statfsSync(this.folder).bavail === 0)
    );
  }

  /** Guards all that is in the store. It lies beside the folder, which can then be moved or removed. */
  lock(): Promise<Lock> {
    return waitForLock(this.folder + LOCK_SUFFIX);
  }

  describe(): Description {
    const description = readJson(this.path(DESCRIPTION_FILE), Description);
    if (!description) throw new ClewError('not_found', 'No checkpoints are kept for this project.');
    if (description.version > VERSION)
      throw new ClewError('newer_format', 'A newer version of Clew made the checkpoints of this project.');
    return description;
  }

  /** Must come before anything of the present format is written, which an older Clew would misread. */
  async upgrade(): Promise<void> {
    const description = this.describe();
    if (description.version < VERSION) await this.#save({ ...description, version: VERSION });
  }

  /** The hash that names its objects: sha1 or sha256. */
  objectFormat(): string {
    return /objectFormat = (\w+)/.exec(readFileSync(this.path('config'), 'utf8'))?.[1] ?? 'sha1';
  }

  /** Git with the index, for upkeep. */
  readonly gitWithIndex: Git = (args, options) =>
    runGit([...SETTINGS, ...args], {
      ...options,
      env: {
        GIT_DIR: this.folder,
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_CONFIG_GLOBAL: '/dev/null',
        ...options?.env,
      },
    });

  /** Git on objects and refs alone. Some commands would load the whole index to no purpose. */
  readonly git: Git = (args, options) =>
    this.gitWithIndex(args, { ...options, env: { GIT_INDEX_FILE: this.path('no-index'), ...options?.env } });

  gitOn(worktree: string): Git {
    return (args, options) => this.gitWithIndex(['-C', worktree, '--work-tree=.', ...args], options);
  }

  async create(worktree: string, repository: RepositoryState | undefined): Promise<void> {
    for (const folder of ['objects/pack', 'refs']) makeFolder(this.path(folder));
    await Promise.all([
      writeAtomically(this.path('HEAD'), 'ref: refs/heads/none\n'),
      writeAtomically(this.path('config'), formatOf(repository?.objectFormat ?? 'sha1')),
      writeAtomically(this.path('info', 'attributes'), ATTRIBUTES),
    ]);
    // Git wrote HEAD under the same umask as the files that it checked out. Outside git, Clew's umask must do.
    const sample = repository ? join(repository.gitDirectory, 'HEAD') : this.path('description');
    writeFileSync(this.path('description'), 'Checkpoints made by Clew\n');
    await this.#save({
      version: VERSION,
      worktree,
      identity: identityOf(statSync(worktree)),
      usual_mode: statSync(sample).mode & 0o666,
    });
    await syncFolder(dirname(this.folder));
  }

  /** The store that this worktree had under another name, if it has been moved. */
  static leftBehindBy(root: string, worktree: string): CheckpointStore | undefined {
    const identityAt = (folder: string) => {
      const stats = lstatAt(folder, '');
      return stats && identityOf(stats);
    };
    const identity = identityAt(worktree);
    return CheckpointStore.all(root).find((store) => {
      const old = readDerivedJson(store.path(DESCRIPTION_FILE), Description);
      return old && old.identity === identity && identityAt(old.worktree) !== identity;
    });
  }

  /** Where the worktree that was once at this path is now, if its store has followed it. */
  static movedFrom(root: string, worktree: string): string | undefined {
    return CheckpointStore.all(root)
      .map((store) => readDerivedJson(store.path(DESCRIPTION_FILE), Description))
      .find((description) => description?.former?.includes(worktree))?.worktree;
  }

  takeOver(old: CheckpointStore): void {
    using lock = tryLock(old.folder + LOCK_SUFFIX);
    if (!lock) throw new ClewError('busy', 'The checkpoints of this project are in use under its old name.');
    renameWithRetriesSync(old.folder, this.folder);
  }

  /** Records where the worktree is now, if it was moved or made anew. */
  async follow(worktree: string): Promise<void> {
    const description = this.describe();
    const stats = lstatAt(worktree, '');
    const identity = stats ? identityOf(stats) : description.identity;
    const moved = description.worktree !== worktree;
    const former = moved ? [...(description.former ?? []), description.worktree] : description.former;
    if (moved || description.identity !== identity)
      await this.#save({ ...description, worktree, identity, former });
  }

  /** It is renamed first, so that a crash leaves the whole store, or what `finishRemovals` will find. */
  async remove(): Promise<void> {
    const removed = this.folder + REMOVED_SUFFIX;
    await removeFolder(removed);
    await renameWithRetries(this.folder, removed);
    await syncFolder(dirname(this.folder));
    await removeFolder(removed);
  }

  static async finishRemovals(root: string): Promise<void> {
    for (const name of listFolder(root))
      if (name.endsWith(REMOVED_SUFFIX)) await removeFolder(join(root, name));
  }

  #save(description: Description): Promise<void> {
    return writeJson(this.path(DESCRIPTION_FILE), description);
  }
}
