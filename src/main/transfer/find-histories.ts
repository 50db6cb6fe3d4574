// Where other tools keep their histories, and what is there. No file is opened.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { FoundHistory, ToolId } from '../../shared/transfer.ts';
import type { Environment } from '../store/settings/providers.ts';
import { mayHoldHistory } from './source/file-names.ts';
import { DiskFiles } from './source/source-file.ts';

function usualPlaces(env: Environment): [ToolId, folders: string[], names: RegExp][] {
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  const claude = env.CLAUDE_CONFIG_DIR
    ? [env.CLAUDE_CONFIG_DIR]
    : [join(home, '.claude'), join(home, '.config', 'claude')];
  const codex = env.CODEX_HOME || join(home, '.codex');
  return [
    ['claude-code', claude.map((folder) => resolve(folder, 'projects')), /\.jsonl$/],
    ['codex', [resolve(codex, 'sessions'), resolve(codex, 'archived_sessions')], /\.json/],
    ['pi', [resolve(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'), 'sessions')], /\.jsonl$/],
    ['agentty', [join(home, '.agentty', 'threads')], /^(?!index\.).*\.jsonl?$/],
  ];
}

export function findHistories(env: Environment): FoundHistory[] {
  const disk = new DiskFiles();
  return usualPlaces(env).flatMap(([tool, places, names]) => {
    const found = places
      .map((folder) => ({
        folder,
        files: disk.under(folder, (name) => mayHoldHistory(name) && names.test(name)),
      }))
      .filter(({ files }) => files.length > 0);
    const files = found.flatMap((place) => place.files);
    if (files.length === 0) return [];
    return {
      tool,
      folders: found.map(({ folder }) => folder),
      conversations: files.length,
      bytes: files.reduce((total, { size }) => total + size, 0),
      updated_at: new Date(
        files.reduce((last, { modified }) => Math.max(last, modified.getTime()), 0),
      ).toISOString(),
    };
  });
}
