// Completes the names of a project's files.
import { execFile } from 'node:child_process';
import { sep } from 'node:path';
import fuzzysort from 'fuzzysort';
import type { Clock } from '../../../shared/clock.ts';
import { MIB } from '../../../shared/limits.ts';
import { RIPGREP } from './ripgrep-binary.ts';

const OFFERED = 8;
/** One listing serves while a name is being typed. */
const FRESH_MS = 10_000;
/** A project such as a whole home folder is listed only this far. */
const LISTING = { maxBuffer: 32 * MIB, timeout: 5000 };

export class ProjectFiles {
  readonly #clock: Clock;
  #listed: { project: string; at: number; paths: Promise<string[]> } | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Paths from the project, best match first, without what git ignores. */
  async matching(project: string, query: string): Promise<string[]> {
    const at = this.#clock.now().getTime();
    if (this.#listed?.project !== project || Math.abs(at - this.#listed.at) > FRESH_MS) {
      this.#listed = { project, at, paths: listFiles(project) };
    }
    const paths = await this.#listed.paths;
    if (query === '') return paths.slice(0, OFFERED);
    return fuzzysort.go(query, paths, { limit: OFFERED }).map(({ target }) => target);
  }
}

const depthOf = (path: string) => path.split('/').length;

function listFiles(cwd: string): Promise<string[]> {
  const args = ['--no-config', '--no-messages', '--files', '--null', '--hidden', '--glob', '!.git'];
  return new Promise((resolve) => {
    execFile(RIPGREP, args, { cwd, windowsHide: true, ...LISTING }, (_error, listing) => {
      const paths = listing.replaceAll(sep, '/').split('\0').slice(0, -1).sort();
      resolve([...Map.groupBy(paths, depthOf)].sort(([a], [b]) => a - b).flatMap(([, atDepth]) => atDepth));
    });
  });
}
