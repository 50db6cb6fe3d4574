// Gives each store its place in the home.
import { join } from 'node:path';
import { BlobStore } from '../store/blobs/blob-store.ts';
import type { AllStores } from '../conversation/stores.ts';
import { DraftStore } from '../store/drafts/draft-store.ts';
import { Journal } from '../store/journal/journal.ts';
import { MemoryStore } from '../store/memory/memory-store.ts';
import { ReceiptStore } from '../store/receipts/receipt-store.ts';
import { SessionStore } from '../store/sessions/session-store.ts';
import type { Environment } from '../store/settings/providers.ts';
import { SettingsStore } from '../store/settings/settings-store.ts';
import { SuggestionStore } from '../store/suggestions/suggestion-store.ts';
import { ThreadStore } from '../store/threads/thread-store.ts';
import { savedSecrets, serverVariables } from '../store/settings/saved-secrets.ts';
import { Programs } from '../workspace/processes/programs.ts';
import { projectServers, trustedServers } from '../workspace/project-servers.ts';
import { Sandboxes } from '../workspace/sandbox/sandboxes.ts';
import { KnownSecrets } from '../workspace/secrets/known-secrets.ts';
import { Worktrees, type WorktreeOptions } from '../workspace/worktrees/worktrees.ts';
import { lazyService, type ServiceContext, type ServiceHost } from './services.ts';

export interface StoreOptions extends Pick<WorktreeOptions, 'vacate'> {
  host: ServiceHost;
  context: ServiceContext;
  env: Environment;
  /** Resolves when `env` may be read. */
  envComplete: Promise<void> | undefined;
}

export function openStores({ host, context, env, envComplete, vacate }: StoreOptions): AllStores {
  const { paths, clock } = context;
  const threads = new ThreadStore(paths.threads, clock);
  const settings = new SettingsStore(paths.home);
  const blobs = new BlobStore(paths.blobs, clock);
  const checkpoints = lazyService(host, 'checkpoints', context);
  const stores: AllStores = {
    clock,
    settings,
    threads,
    blobs,
    sessions: new SessionStore(paths.sessions, threads, clock),
    drafts: new DraftStore(paths.drafts),
    journal: new Journal(paths.journal, join(paths.locks, 'journal'), clock),
    memory: new MemoryStore(paths.memory, paths.locks, clock),
    suggestions: new SuggestionStore(paths.suggestions, paths.locks, clock),
    receipts: new ReceiptStore(paths.receipts, join(paths.locks, 'receipts'), clock),
    programs: new Programs(clock, paths.locks),
    picker: lazyService(host, 'picker', context, () => void stores.picker.watch().catch(() => undefined)),
    checkpoints,
    worktrees: new Worktrees({
      folder: paths.worktrees,
      recordsFolder: paths.worktreeRecords,
      locksFolder: paths.locks,
      userHome: paths.userHome,
      checkpoints,
      settingsOf: (project) => settings.projects.read(project).worktree ?? {},
      vacate,
    }),
    commandHost: { blobs, clock, env },
    transcripts: lazyService(host, 'transcripts', context),
    secrets: new KnownSecrets({
      env,
      userHome: paths.userHome,
      saved: () => savedSecrets(settings, paths.home, env),
      ofServers: (site) => serverVariables(trustedServers(projectServers(stores, site)), env),
    }),
    sandboxes: new Sandboxes({
      folder: paths.sandboxes,
      clock,
      userHome: paths.userHome,
      ownFolders: paths.own,
      worktrees: paths.worktrees,
      env: () => Promise.resolve(envComplete).then(() => env),
      upstream: async () => (await import('./network/proxy-rules.ts')).upstreamOf(env),
    }),
    locksFolder: paths.locks,
    ownFolders: paths.own,
    userHome: paths.userHome,
    claudeFolder: paths.claudeFolder,
    cacheFolder: paths.cacheFolder,
  };
  return stores;
}
