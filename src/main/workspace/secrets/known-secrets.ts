// Every secret value that Clew can know of: its own, the environment's, and those in secret files.
import { dirname, join } from 'node:path';
import type { Place } from '../../../shared/log/place.ts';
import { isWithin } from '../../disk/folders.ts';
import type { Environment } from '../../store/settings/providers.ts';
import type { SavedSecrets } from '../../store/settings/saved-secrets.ts';
import type { ProjectSite } from '../project-servers.ts';
import { FolderSecrets } from './folder-secrets.ts';
import { Masker, type Secret, type SecretSource } from './masker.ts';
import { secretsAmong, secretsIn } from './secret-values.ts';

/** The folders of the user's home that hold keys. They are not searched in depth. */
const KEY_FOLDERS = ['.', '.aws', '.ssh', '.docker', '.kube', '.config/gh'];
/** How many projects' listings are kept between turns. */
const MOST_PROJECTS = 12;
/** How far the folder that holds a project is searched. */
const NEARBY_FOLDERS = 3000;

export interface SecretOrigins {
  env: Environment;
  userHome: string;
  saved: () => SavedSecrets;
  /** What is passed to the MCP servers that a project lists, once they are trusted. */
  ofServers: (site: ProjectSite) => SavedSecrets['variables'];
}

/** A worktree may lack its project's secret files, and can still print them. */
const foldersOf = ({ project, folder, checkpoint_root, worktree }: Place): string[] =>
  project === null ? [] : [checkpoint_root ?? folder, ...(worktree ? [project] : [])];

export class KnownSecrets {
  readonly #origins: SecretOrigins;
  readonly #keyFolders: FolderSecrets[];
  /** The most recently used comes last. */
  readonly #projects = new Map<string, FolderSecrets>();

  constructor(origins: SecretOrigins) {
    this.#origins = origins;
    this.#keyFolders = KEY_FOLDERS.map((name) => new FolderSecrets(join(origins.userHome, name)));
  }

  /** Reads nothing until it is used. */
  maskerFor(place: Place): Masker {
    const { project, folder } = place;
    return new Masker(this.#source(foldersOf(place), project === null ? [] : [{ project, folder }]));
  }

  async filesAt(place: Place): Promise<string[]> {
    return (await Promise.all(foldersOf(place).map((folder) => this.findFiles(folder)))).flat();
  }

  /** For masking in another thread. */
  async list(folders: string[]): Promise<Secret[]> {
    const sites = folders.map((folder) => ({ project: folder, folder }));
    const source = this.#source(folders, sites);
    await source.refresh();
    return [...source.current()];
  }

  /** The secret files below a folder, as of the last refresh of a masker for it. */
  files(folder: string): string[] {
    return this.#project(folder).files();
  }

  async findFiles(folder: string): Promise<string[]> {
    await this.#project(folder).refresh();
    return this.files(folder);
  }

  /** The files that hold secrets in the folders beside this one, where other projects usually are. */
  async findNearby(folder: string): Promise<string[]> {
    const parent = dirname(folder);
    if (parent === dirname(parent)) return [];
    const around = this.#project(parent, NEARBY_FOLDERS);
    await around.refresh();
    return around.filesWithValues().filter((file) => !isWithin(folder, file));
  }

  close(): void {
    for (const project of this.#projects.values()) project.close();
  }

  #source(folders: string[], sites: ProjectSite[]): SecretSource {
    const projects = folders.map((folder) => this.#project(folder));
    let own: Secret[] | undefined;
    return {
      current: () => [...projects.flatMap((project) => project.current()), ...(own ??= this.#own(sites))],
      async refresh() {
        own = undefined;
        for (const project of projects) await project.refresh();
      },
    };
  }

  #own(sites: ProjectSite[]): Secret[] {
    const { keys, variables } = this.#origins.saved();
    return [
      ...keys.flatMap(([name, value]) => secretsIn(name, value)),
      ...secretsAmong([
        ...variables,
        ...sites.flatMap(this.#origins.ofServers),
        ...Object.entries(this.#origins.env),
      ]),
      ...this.#keyFolders.flatMap((folder) => folder.current()),
    ];
  }

  #project(folder: string, mostFolders?: number): FolderSecrets {
    const key = JSON.stringify([folder, mostFolders]);
    const project = this.#projects.get(key) ?? new FolderSecrets(folder, mostFolders);
    this.#projects.delete(key);
    this.#projects.set(key, project);
    for (const [old, secrets] of [...this.#projects].slice(0, -MOST_PROJECTS)) {
      secrets.close();
      this.#projects.delete(old);
    }
    return project;
  }
}
