// Takes a Delete or an Erase to every store in which the thread has worked.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { RemovalPreview } from '../../../shared/rewind.ts';
import { forget, previewForget, type Forgetting } from './forget.ts';
import { Ledger } from './ownership/ledger.ts';
import type { Projects } from './projects.ts';
import { keyOf, type CheckpointStore } from './snapshots/store.ts';

export class Forgetter {
  readonly #projects: Projects;
  readonly #rescueFolder: string;

  constructor(projects: Projects, rescueFolder: string) {
    this.#projects = projects;
    this.#rescueFolder = rescueFolder;
  }

  async preview(what: Forgetting, project?: string): Promise<Omit<RemovalPreview, 'digest'>> {
    const parts = [];
    for (const store of this.#storesOf(what.thread))
      parts.push(await this.#projects.withStore(store, () => previewForget(store, what, project)));
    return {
      rescued: parts.flatMap((part) => part?.rescued ?? []),
      lost: parts.flatMap((part) => part?.lost ?? []),
      folder: this.#rescueFolderOf(what.thread),
    };
  }

  async forget(what: Forgetting): Promise<void> {
    await this.#projects.finishRemovals();
    for (const store of this.#storesOf(what.thread))
      await this.#projects.withStore(store, () => forget(store, what, this.#rescueFolderOf(what.thread)));
  }

  #storesOf(thread: string): CheckpointStore[] {
    return this.#projects.stores().filter((store) => existsSync(Ledger.of(store, thread).folder));
  }

  #rescueFolderOf(thread: string): string {
    return join(this.#rescueFolder, keyOf(thread).slice(0, 8));
  }
}
