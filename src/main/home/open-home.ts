// Opens a home folder and wires its parts. The window, the CLI and the server all start here.
import { EventEmitter } from 'node:events';
import { systemClock, type Clock } from '../../shared/clock.ts';
import type { AttachProgress } from '../../shared/ipc/attachment-calls.ts';
import type { Attachment } from '../../shared/log/content.ts';
import type { ImportProgress } from '../../shared/transfer.ts';
import type { ModelDirectory } from '../agents/assistant/model-directory.ts';
import { ProgramEnds } from '../conversation/program-ends.ts';
import { finishTranscripts } from '../conversation/fork/transcript.ts';
import { settleRestores } from '../conversation/restore-lock.ts';
import type { AllStores } from '../conversation/stores.ts';
import { Turns } from '../conversation/turn/turns.ts';
import { ErrorLog } from '../store/error-log/error-log.ts';
import { scheduleSweeps } from '../retention/schedule.ts';
import type { Environment } from '../store/settings/providers.ts';
import { Agents } from './agents.ts';
import type { Resolver } from './network/web-access.ts';
import { openStores } from './open-stores.ts';
import { homePaths, type HomePaths } from './paths.ts';
import {
  inThisThread,
  lazyService,
  type ServiceContext,
  type ServiceEvents,
  type ServiceHost,
  type Services,
} from './services.ts';
import { SweepRunner } from './sweep-runner.ts';

export interface HomeOptions {
  env: Environment;
  /** If `env` is still being added to: resolves when agents and models may read it. */
  envComplete?: Promise<void>;
  clock?: Clock;
  /** Looks up the hosts of pages, in place of the system. */
  resolver?: Resolver;
  /** Where long work runs. A process that must never stall passes `inWorkers`. */
  host?: ServiceHost;
  /** A folder to hold the threads in place of the home, for a run that leaves nothing behind. */
  scratch?: string;
  /** False for a process that shows no list of threads. The next one that does finds its writes. */
  updatesList?: boolean;
}

export interface Home extends AllStores, AsyncDisposable {
  paths: HomePaths;
  env: Environment;
  envComplete: Promise<void> | undefined;
  errors: ErrorLog;
  agents: Agents;
  turns: Turns;
  sweeps: SweepRunner;
  transfer: Services['transfer'];
  media: Services['media'];
  fileNames: Services['fileNames'];
  diagrams: Services['diagrams'];
  /** `threads`: these were added, changed or removed, by any process, and the list shows it. */
  changes: EventEmitter<{
    threads: [ids: string[]];
    import: [ImportProgress];
    attach: [AttachProgress];
    sweep: [problems: string[]];
    /** Old checkpoints may have been removed. */
    checkpoints: [];
  }>;
  models(): Promise<ModelDirectory>;
  /** For the app or the server: follows the folder, sweeps hourly, and finishes what a crash left undone. */
  keepUp(): Promise<void>;
  /** Has `close` first stop something that feeds the home, such as a server. */
  beforeClose(stop: () => Promise<void>): void;
  /** Stops the running turns and programs, and resolves once all is on disk. */
  close(): Promise<void>;
}

/** Touches no file: each part reads what it needs when it is first used. */
export function openHome({
  env,
  envComplete,
  clock = systemClock,
  resolver,
  host = inThisThread,
  scratch,
  updatesList = true,
}: HomeOptions): Home {
  const paths = homePaths(env, scratch);
  const changes: Home['changes'] = new EventEmitter();
  const events: ServiceEvents = {
    threadsChanged: (ids) => void changes.emit('threads', ids),
    checkpointsEvicted: () => void changes.emit('checkpoints'),
    attachProgress: (progress) => void changes.emit('attach', progress),
    importProgress: (progress) => void changes.emit('import', progress),
  };
  const errors = new ErrorLog(paths.logs, clock);
  const context: ServiceContext = {
    paths,
    clock,
    events,
    openToSweep: (sweepEnv) => Promise.resolve(openHome({ env: sweepEnv, clock })),
  };
  const stores = openStores({
    host,
    context,
    env,
    envComplete,
    vacate: (folder) => agents.stopServersIn(folder),
  });
  const { threads, settings } = stores;
  // A cache that misses a change is put right by its next reconcile.
  if (updatesList) threads.on('changed', (id) => void stores.picker.touch(id).catch(() => undefined));

  async function models(): Promise<ModelDirectory> {
    const [{ ModelDirectory }] = await Promise.all([
      import('../agents/assistant/model-directory.ts'),
      envComplete,
    ]);
    return new ModelDirectory(settings, env, stores.clock);
  }
  const agents = new Agents({ stores, paths, env, envComplete, settings, models, resolver });
  const turns = new Turns(stores, (name) => agents.named(name));
  turns.on('failure', (error) => errors.recordIfInternal('turn', error));
  const programEnds = new ProgramEnds(stores, turns, (error) => errors.record('background program', error));
  changes.on('threads', (ids) => programEnds.threadsChanged(ids));
  const transfer = lazyService(host, 'transfer', context);
  const media = lazyService(host, 'media', context);
  function attachmentsSaved(attachments: Attachment[] = []): void {
    const hashes = attachments.flatMap((file) => (file.kind === 'file' ? file.hash : []));
    // A worker that has died holds nothing.
    if (hashes.length > 0) media.saved(hashes).catch(() => undefined);
  }
  stores.drafts.on('attached', attachmentsSaved);
  threads.on('changed', (_id, entry) => {
    if (entry?.type === 'message' && entry.role === 'user') attachmentsSaved(entry.attachments);
  });
  const fileNames = lazyService(host, 'fileNames', context);
  const diagrams = lazyService(host, 'diagrams', context);
  const sweeps = new SweepRunner({ ...stores, env }, () => host('sweepJob', context, () => undefined));
  const closers: (() => Promise<void>)[] = [];

  async function keepUp(): Promise<void> {
    const report = (problems: string[]) => {
      changes.emit('checkpoints');
      if (problems.length > 0) changes.emit('sweep', problems);
    };
    closers.push(scheduleSweeps((options) => sweeps.run(options), clock, paths.cacheFolder, report));
    await Promise.all([stores.picker.watch(), settleRestores(stores), finishTranscripts(stores)]);
  }

  async function close(): Promise<void> {
    await Promise.all([
      transfer.close(),
      media.close(),
      fileNames.close(),
      diagrams.close(),
      sweeps.close(),
      ...closers.splice(0).map((stop) => stop()),
    ]);
    await turns.close();
    await programEnds.close();
    stores.secrets.close();
    await Promise.all([
      stores.transcripts.close(),
      stores.sessions.close(),
      stores.drafts.idle(),
      threads.idle(),
      stores.worktrees.close(),
    ]);
    await Promise.all([
      agents.close(),
      stores.picker.close(),
      stores.checkpoints.close(),
      stores.sandboxes.close(),
    ]);
  }

  return {
    ...stores,
    paths,
    env,
    envComplete,
    errors,
    agents,
    turns,
    sweeps,
    transfer,
    media,
    fileNames,
    diagrams,
    beforeClose: (stop) => void closers.push(stop),
    changes,
    models,
    keepUp,
    close,
    [Symbol.asyncDispose]: close,
  };
}
