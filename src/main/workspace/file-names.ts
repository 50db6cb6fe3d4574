// Completes the names of a project's files, as a service that can run in a worker.
import { sep } from 'node:path';
import fuzzysort from 'fuzzysort';
import type { Clock } from '../../shared/clock.ts';
import { ripgrep } from './processes/ripgrep.ts';

const OFFERED = 8;
/** One listing serves while a name is being typed. */
const FRESH_MS = 10_000;
/** A project such as a whole home folder is listed only this far. */
const LISTING = { files: 600_000, ms: 5000 };

export class FileNames {
  readonly #clock: Clock;
  readonly #closing = new AbortController();
  #listed: { project: string; at: number; paths: Promise<string[]> } | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Paths from the project, best match first, without what git ignores. */
  async matching(project: string, query: string): Promise<string[]> {
    const at = this.#clock.now().getTime();
    if (this.#listed?.project !== project || Math.abs(at - this.#listed.at) > FRESH_MS) {
      this.#listed = { project, at, paths: listFiles(project, this.#closing.signal) };
    }
    const paths = await this.#listed.paths;
    if (query === '') return paths.slice(0, OFFERED);
    return fuzzysort.go(query, paths, { limit: OFFERED }).map(({ target }) => target);
  }

  close(): Promise<void> {
    this.#closing.abort();
    return Promise.resolve();
  }
}

const depthOf = (path: string) => path.split('/').length;

async function listFiles(cwd: string, closing: AbortSignal): Promise<string[]> {
  const args = ['--files', '--null', '--hidden', '--glob', '!.git'];
  const signal = AbortSignal.any([closing, AbortSignal.timeout(LISTING.ms)]);
  const paths: string[] = [];
  try {
    for await (const batch of ripgrep(args, { cwd, signal, separator: '\0' }))
      if (paths.push(...batch.map((path) => path.replaceAll(sep, '/'))) > LISTING.files) break;
  } catch {
    // Out of time, or the folder is gone: what has been listed is offered.
  }
  return [...Map.groupBy(paths.sort(), depthOf)].sort(([a], [b]) => a - b).flatMap(([, atDepth]) => atDepth);
}
