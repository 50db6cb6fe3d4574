// Carries out the steps of a restore. Each step acts only on the very bytes it expects, which the store
// holds. So nothing else is ever destroyed, and the inverse steps roll back from any point.
import * as fs from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { renameWithRetriesSync } from '../../../disk/atomic-write.ts';
import { errnoOf, notSaved } from '../../../disk/fs-errors.ts';
import { syncPaths } from '../../../disk/user-file.ts';
import type { Entry } from '../snapshots/changes.ts';
import { holds, isReachable } from './inspect.ts';
import { LINK } from '../snapshots/modes.ts';
import { move } from './move.ts';
import { BATCH_BYTES, batchesOf, contentLost, readObjects } from '../snapshots/objects.ts';
import {
  childOf,
  foldersAbove,
  locate,
  lstatAt,
  parentOf,
  type Path,
  permissionsOf,
  toText,
} from '../../git/paths.ts';
import type { Steps } from '../ownership/restore-steps.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';

/** Files written at once, so that they share the disk's flushes. */
const WRITERS = 8;

interface Write {
  path: Path;
  from: Entry | null;
  to: Entry;
}

export class Applier {
  readonly #project: ProjectTree;
  readonly #root: string;
  readonly #id: string;
  /** Paths that did not hold what their step expected. */
  readonly #left = new Set<Path>();

  /** `id` names the temporary files, so that those of a crashed run can be found. */
  constructor(project: ProjectTree, id: string) {
    this.#project = project;
    this.#root = project.root;
    this.#id = id;
  }

  /** `sizes` are of the blobs to write. Returns the paths that were left as they were. */
  async apply(steps: Steps, sizes: Map<string, number>): Promise<Set<Path>> {
    const store = this.#project.store.folder;
    const inWorktree = (path: Path) => ({ root: this.#root, path });
    const deepestFirst = steps.folders.toReversed();

    for (const { path } of steps.folders) this.#openFolder(path);
    this.#each(
      steps.files.filter(({ to }) => !to),
      ({ path, from }) => {
        if (!holds(this.#root, path, from)) return holds(this.#root, path, null);
        fs.unlinkSync(this.#locate(path));
        return true;
      },
    );
    this.#each(steps.to_attic, ({ path, slot }) => {
      if (!isReachable(this.#root, path)) return true;
      fs.mkdirSync(locate(store, parentOf(slot)), { recursive: true, mode: 0o700 });
      return move(inWorktree(path), { root: store, path: slot }, this.#temporaryName(0));
    });
    this.#each(
      deepestFirst.filter(({ to }) => to === null),
      ({ path }) => this.#removeFolder(path),
    );
    this.#each(
      steps.folders.filter(({ from }) => from === null),
      ({ path }) => this.#makeFolder(path),
    );
    this.#each(
      steps.from_attic,
      ({ path, slot }) =>
        isReachable(this.#root, path) &&
        move({ root: store, path: slot }, inWorktree(path), this.#temporaryName(0)),
    );
    await this.#writeAll(
      steps.files.flatMap(({ path, from, to }) => (to ? [{ path, from, to }] : [])),
      sizes,
    );
    this.#each(deepestFirst, ({ path, from, to }) => {
      if (this.#isFolder(path)) this.#setMode(path, to ?? from);
      return true;
    });
    await this.#sync(steps);
    return this.#left;
  }

  /** Each file was synced before it got its name. This makes the names and permissions last, before the log says so. */
  async #sync({ files, folders, to_attic, from_attic }: Steps): Promise<void> {
    const moves = [...to_attic, ...from_attic];
    const parents = [...files, ...folders, ...moves].map(({ path }) => parentOf(path));
    const modesOnly = files.filter(({ from, to }) => from?.id === to?.id);
    const inProject = new Set([...parents, ...[...folders, ...modesOnly].map(({ path }) => path)]);
    await syncPaths([
      ...Array.from(inProject, (path) => this.#locate(path)),
      ...Array.from(foldersAbove(moves.map(({ slot }) => slot)), (path) =>
        locate(this.#project.store.folder, path),
      ),
      ...(folders.some(({ path }) => path === '') ? [dirname(this.#root)] : []),
    ]);
  }

  /** Removes the temporary files that a run of these steps may have left. */
  tidy({ files, from_attic }: Steps): void {
    for (const folder of new Set([...files, ...from_attic].map(({ path }) => parentOf(path)))) {
      if (!this.#isFolder(folder)) continue;
      for (let writer = 0; writer < WRITERS; writer++) {
        const path = childOf(folder, this.#temporaryName(writer));
        if (lstatAt(this.#root, path)) fs.unlinkSync(this.#locate(path));
      }
    }
  }

  #each<Step extends { path: Path }>(steps: Step[], perform: (step: Step) => boolean): void {
    for (const step of steps) {
      try {
        if (!perform(step)) this.#left.add(step.path);
      } catch (error) {
        throw notSaved(toText(step.path), error);
      }
    }
  }

  #openFolder(path: Path): void {
    const stats = this.#isFolder(path) ? lstatAt(this.#root, path) : undefined;
    // The mode of someone else's folder cannot be changed; a write into it then fails by name.
    if (stats && !(stats.mode & 0o200) && stats.uid === (process.getuid?.() ?? stats.uid))
      this.#setMode(path, permissionsOf(stats) | 0o200);
  }

  #removeFolder(path: Path): boolean {
    try {
      if (this.#isFolder(path)) fs.rmdirSync(this.#locate(path));
      return true;
    } catch (error) {
      if (['ENOTEMPTY', 'EEXIST', 'EBUSY'].includes(errnoOf(error) ?? '')) return false;
      throw error;
    }
  }

  #makeFolder(path: Path): boolean {
    // Private until it is filled and given its own mode.
    if (isReachable(this.#root, path) && !lstatAt(this.#root, path)) fs.mkdirSync(this.#locate(path), 0o700);
    return this.#isFolder(path);
  }

  async #writeAll(writes: Write[], sizes: Map<string, number>): Promise<void> {
    const sizeOf = ({ to }: Write) => sizes.get(to.id) ?? 0;
    for (const batch of batchesOf(writes, sizeOf)) {
      // A file that is larger than a batch is streamed.
      const small = batch.filter((write) => sizeOf(write) <= BATCH_BYTES).map(({ to }) => to.id);
      await this.#writeBatch(batch, await readObjects(this.#project.store, small));
    }
  }

  async #writeBatch(writes: Write[], blobs: Map<string, Buffer>): Promise<void> {
    const queue = writes.values();
    const failures: Error[] = [];
    const work = async (writer: number) => {
      for (const write of queue) {
        if (failures.length > 0) return;
        try {
          if (!(await this.#write(write, blobs.get(write.to.id), writer))) this.#left.add(write.path);
        } catch (error) {
          failures.push(notSaved(toText(write.path), error));
        }
      }
    };
    // Every writer has to have stopped before a rollback starts.
    await Promise.all(Array.from({ length: WRITERS }, (_, writer) => work(writer)));
    if (failures[0]) throw failures[0];
  }

  async #write({ path, from, to }: Write, content: Buffer | undefined, writer: number): Promise<boolean> {
    if (holds(this.#root, path, to)) {
      if (to.mode !== LINK) this.#setMode(path, to.mode);
      return true;
    }
    if (!isReachable(this.#root, path)) return false;
    const temporary = this.#locate(childOf(parentOf(path), this.#temporaryName(writer)));
    if (to.mode === LINK) {
      if (!content) throw contentLost(toText(path));
      fs.symlinkSync(content, temporary);
    } else {
      await using file = await open(temporary, 'wx', 0o600);
      if (content) await file.writeFile(content);
      else await this.#project.store.git(['cat-file', 'blob', to.id], { output: file.fd });
      // Under sudo or in a container, the file must not pass to root.
      const owner = lstatAt(this.#root, path) ?? lstatAt(this.#root, parentOf(path));
      if (owner && process.getuid?.() === 0) await file.chown(owner.uid, owner.gid).catch(() => undefined);
      await file.chmod(to.mode);
      await file.datasync();
    }
    // Checked last, with nothing between the check and the rename.
    if (!holds(this.#root, path, from)) {
      fs.unlinkSync(temporary);
      return false;
    }
    // Windows will not replace a read-only file.
    if (process.platform === 'win32' && from?.mode !== LINK) this.#setMode(path, 0o666);
    renameWithRetriesSync(temporary, this.#locate(path));
    return true;
  }

  #setMode(path: Path, mode: number | null): void {
    const stats = lstatAt(this.#root, path);
    if (stats && mode !== null && permissionsOf(stats) !== mode) fs.chmodSync(this.#locate(path), mode);
  }

  #isFolder(path: Path): boolean {
    return isReachable(this.#root, path) && lstatAt(this.#root, path)?.isDirectory() === true;
  }

  #temporaryName(writer: number): string {
    return `.clew-${this.#id}-${writer}.tmp`;
  }

  #locate(path: Path): string | Buffer {
    return locate(this.#root, path);
  }
}
