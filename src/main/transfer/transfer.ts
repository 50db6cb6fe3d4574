// Import and export, as the service that the window runs in a worker.
import { join } from 'node:path';
import { pause, type Clock } from '../../shared/clock.ts';
import { failedWith } from '../../shared/errors.ts';
import { Pending } from '../../shared/pending.ts';
import type { ExportFormat, FoundHistory, ImportProgress, ImportReport } from '../../shared/transfer.ts';
import { BlobStore } from '../store/blobs/blob-store.ts';
import { TimeSlice } from '../disk/time-slice.ts';
import { tryLock, type Lock } from '../disk/lock.ts';
import { SessionStore } from '../store/sessions/session-store.ts';
import type { Environment } from '../store/settings/providers.ts';
import { ThreadStore } from '../store/threads/thread-store.ts';
import type { Secret } from '../workspace/secrets/masker.ts';
import { findHistories } from './find-histories.ts';

const PROGRESS_EVERY_MS = 100;
const LOCK_RETRY_MS = 50;

export interface TransferOptions {
  threadsFolder: string;
  blobsFolder: string;
  sessionsFolder: string;
  clock: Clock;
  onProgress: (progress: ImportProgress) => void;
}

export class Transfer {
  readonly #options: TransferOptions;
  readonly #threads: ThreadStore;
  readonly #running = new Pending();
  #cancel = new AbortController();

  constructor(options: TransferOptions) {
    this.#options = options;
    this.#threads = new ThreadStore(options.threadsFolder, options.clock);
  }

  find(env: Environment): Promise<FoundHistory[]> {
    return Promise.resolve(findHistories(env));
  }

  /** Those of the paths that are a history or an export. */
  async exportsAmong(paths: string[]): Promise<string[]> {
    const { isExport } = await import('./is-export.ts');
    const found: string[] = [];
    for (const path of paths) if (await isExport(path)) found.push(path);
    return found;
  }

  /** The paths are absolute. What cannot be imported is in the report. */
  import(paths: string[]): Promise<ImportReport> {
    return this.#running.track(this.#import(paths, this.#cancel.signal));
  }

  /** Stops the imports under way, which keep the conversations that are whole. */
  cancel(): Promise<void> {
    this.#cancel.abort();
    this.#cancel = new AbortController();
    return Promise.resolve();
  }

  /** A zip is a whole copy. The other formats mask `secrets`, besides those that the thread gives away. */
  export(id: string, format: ExportFormat, path: string, secrets: Secret[]): Promise<void> {
    const { blobsFolder, clock } = this.#options;
    const stores = { threads: this.#threads, blobs: new BlobStore(blobsFolder, clock), secrets };
    return this.#running.track(
      import('./export/export-thread.ts').then(({ exportToFile }) => exportToFile(stores, id, format, path)),
    );
  }

  async close(): Promise<void> {
    await this.cancel();
    await this.#running.settled();
    await this.#threads.idle();
  }

  async #import(paths: string[], signal: AbortSignal): Promise<ImportReport> {
    const { threadsFolder, blobsFolder, sessionsFolder, clock } = this.#options;
    const counts = { imported: 0, updated: 0, unchanged: 0 };
    const skipped = { empty: 0, skipped_records: 0, replaced_messages: 0 };
    const report: ImportReport = { ...counts, failed: [], ...skipped, cancelled: false };
    const [{ importPaths }, { Staging }] = await Promise.all([
      import('./import/import-paths.ts'),
      import('./import/staging.ts'),
    ]);
    using lock = await this.#waitForTurn(signal);
    if (!lock) return { ...report, cancelled: true };

    using staging = new Staging(threadsFolder, blobsFolder, clock);
    const sessions = new SessionStore(sessionsFolder, this.#threads, clock);
    const destination = {
      threads: this.#threads,
      sessions,
      clock,
      staging,
      report,
      signal,
      slice: new TimeSlice(),
    };
    const stopped = (error: unknown) => {
      if (failedWith(error, 'not_saved'))
        report.failed.push({ source: paths.join(', '), reason: `The import stopped. ${error.message}` });
      else if (signal.aborted) report.cancelled = true;
      else throw error;
    };
    await importPaths(destination, paths, this.#progressOf(report)).catch(stopped);
    await staging.commit().catch(stopped);
    return report;
  }

  /** One import at a time, across processes, so that none misses what another is about to add. */
  async #waitForTurn(signal: AbortSignal): Promise<Lock | undefined> {
    while (!signal.aborted) {
      const lock = tryLock(join(this.#options.threadsFolder, 'locks', 'import'));
      if (lock) return lock;
      await pause(this.#options.clock, LOCK_RETRY_MS, signal);
    }
    return undefined;
  }

  #progressOf(report: ImportReport) {
    let due = 0;
    return (bytes: number, total_bytes: number) => {
      if (performance.now() < due) return;
      due = performance.now() + PROGRESS_EVERY_MS;
      const { imported, updated, unchanged } = report;
      this.#options.onProgress({ bytes, total_bytes, imported, updated, unchanged });
    };
  }
}
