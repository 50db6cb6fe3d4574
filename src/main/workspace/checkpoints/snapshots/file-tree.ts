// A git tree in memory. After a few edits, only the folders above them are encoded again.
import { nameOf, parentOf, type Path } from '../../git/paths.ts';
import { records } from '../../git/run-git.ts';
import type { ObjectBatch } from './object-batch.ts';
import type { CheckpointStore } from './store.ts';

const FOLDER_MODE = '40000';

export interface TreeEntry {
  /** In octal, as git spells it. */
  mode: string;
  id: string;
}

interface Folder {
  /** Undefined once something below it has changed. */
  id: string | undefined;
  children: Set<Path>;
}

export function encodeTree(entries: (TreeEntry & { name: string })[]): Buffer {
  const sorted = entries
    .map((entry) => ({ ...entry, key: entry.mode === FOLDER_MODE ? `${entry.name}/` : entry.name }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  return Buffer.concat(
    sorted.flatMap(({ mode, name, id }) => [
      Buffer.from(`${mode} ${name}\0`, 'latin1'),
      Buffer.from(id, 'hex'),
    ]),
  );
}

export class FileTree {
  readonly #files = new Map<Path, TreeEntry>();
  readonly #root: Folder = { id: undefined, children: new Set() };
  readonly #folders = new Map<Path, Folder>([['', this.#root]]);
  /** How many files it has been given that it did not have. */
  additions = 0;

  static async read(store: CheckpointStore, id: string): Promise<FileTree> {
    const tree = new FileTree();
    tree.#root.id = id;
    for (const line of records(await store.git(['ls-tree', '-r', '-t', '-z', id]))) {
      // "100644 blob ID\tPATH" or "040000 tree ID\tPATH"
      const entry = { mode: line.slice(0, 6), id: line.slice(12, 12 + id.length) };
      const path = line.slice(13 + id.length);
      tree.#folders.get(parentOf(path))?.children.add(path);
      if (entry.mode.endsWith(FOLDER_MODE)) tree.#folders.set(path, { id: entry.id, children: new Set() });
      else tree.#files.set(path, entry);
    }
    return tree;
  }

  /** Undefined if it has changed since it was read or written. */
  get id(): string | undefined {
    return this.#root.id;
  }

  get(path: Path): TreeEntry | undefined {
    return this.#files.get(path);
  }

  hasFolder(path: Path): boolean {
    return this.#folders.has(path);
  }

  folders(): Iterable<Path> {
    return this.#folders.keys();
  }

  /** The file at the path, or all files below it. */
  filesAt(path: Path): Path[] {
    if (path === '') return [...this.#files.keys()];
    if (this.#files.has(path)) return [path];
    return [...(this.#folders.get(path)?.children ?? [])].flatMap((child) => this.filesAt(child));
  }

  /** Whatever is in the way must have been deleted first. */
  set(path: Path, entry: TreeEntry): void {
    const old = this.#files.get(path);
    if (old?.id === entry.id && old.mode === entry.mode) return;
    if (!old) this.additions++;
    this.#files.set(path, entry);
    for (let child = path; child; child = parentOf(child)) {
      const folder = this.#folders.get(parentOf(child)) ?? { id: undefined, children: new Set() };
      folder.id = undefined;
      folder.children.add(child);
      this.#folders.set(parentOf(child), folder);
    }
  }

  delete(path: Path): void {
    if (!this.#files.delete(path)) return;
    for (let child = path; child; child = parentOf(child)) {
      const folder = this.#folders.get(parentOf(child));
      if (!folder) continue;
      folder.id = undefined;
      // Git has no empty trees but the root.
      if (this.#folders.get(child)?.children.size) continue;
      this.#folders.delete(child);
      folder.children.delete(child);
    }
  }

  /** Adds the trees that have changed to the batch, and returns the id of the root. */
  write(batch: ObjectBatch, folder = this.#root): string {
    if (folder.id !== undefined) return folder.id;
    const entries = Array.from(folder.children, (path) => ({
      name: nameOf(path),
      ...(this.#files.get(path) ?? { mode: FOLDER_MODE, id: this.write(batch, this.#folders.get(path)) }),
    }));
    return (folder.id = batch.add('tree', encodeTree(entries)));
  }
}
