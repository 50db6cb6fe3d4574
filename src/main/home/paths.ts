import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from '../store/settings/providers.ts';

export type HomePaths = ReturnType<typeof homePaths>;

/** With `scratch`, all that a conversation writes goes there, and only settings and memory come from the home. */
export function homePaths(env: Environment, scratch?: string) {
  const userHome = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  const home = resolve(env.CLEW_HOME || join(userHome, '.clew'));
  const keptThreads = resolve(env.CLEW_THREADS_DIR || join(home, 'threads'));
  const data = scratch ?? home;
  const threads = scratch ? join(scratch, 'threads') : keptThreads;
  return {
    home,
    userHome,
    claudeFolder: resolve(env.CLAUDE_CONFIG_DIR || join(userHome, '.claude')),
    codexFolder: resolve(env.CODEX_HOME || join(userHome, '.codex')),
    isScratch: scratch !== undefined,
    threads,
    blobs: join(threads, 'blobs'),
    cacheFolder: join(data, 'cache'),
    cache: join(data, 'cache', 'picker.sqlite'),
    memory: join(home, 'memory'),
    suggestions: join(home, 'suggestions'),
    receipts: join(data, 'receipts.jsonl'),
    sessions: join(data, 'sessions'),
    checkpoints: join(data, 'checkpoints'),
    /** Beside the home, which is outside every workspace. */
    worktrees: `${data}-worktrees`,
    worktreeRecords: join(data, 'worktrees'),
    rescued: join(data, 'rescued'),
    sandboxes: join(data, 'sandboxes'),
    drafts: join(data, 'drafts'),
    journal: join(data, 'journal.jsonl'),
    logs: join(home, 'logs'),
    locks: join(data, 'locks'),
    /** Outside every workspace and checkpoint. */
    own: [...new Set([home, keptThreads, data])],
  };
}
