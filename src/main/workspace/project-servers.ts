// The MCP servers that a repository lists in `.mcp.json`. Reading them starts nothing and fills in no variable.
import { realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { z } from 'zod';
import type { ProjectServersView } from '../../shared/agents.ts';
import { ClewError, messageOf } from '../../shared/errors.ts';
import { KIB } from '../../shared/limits.ts';
import { isWithin } from '../disk/folders.ts';
import { unlessMissing } from '../disk/fs-errors.ts';
import { readJson } from '../disk/json-file.ts';
import { realPath } from '../disk/real-path.ts';
import { decodeText } from '../disk/text.ts';
import { toEntry, type McpEntry } from '../store/settings/mcp-settings.ts';
import { NamedEntries } from '../store/settings/named-entries.ts';
import type { SettingsStore } from '../store/settings/settings-store.ts';
import { foldersBetween, rootOf } from './setup/layout.ts';

const FILE_NAME = '.mcp.json';
/** All of it is put before the user. */
const MOST_KIB = 64;

const McpFile = z.object({ mcpServers: NamedEntries });

/** A project, and the folder where a thread works on it: its own, or a worktree's. */
export interface ProjectSite {
  project: string;
  folder: string;
}

export interface ProjectServers extends ProjectServersView {
  /** Whether trusted or not. */
  entries: McpEntry[];
}

/** From the repository's root down to the folder. */
function foldersDownTo(given: string, userHome: string): [root: string, ...below: string[]] {
  const folder = realPath(given);
  const root = rootOf(folder, userHome);
  return [root, ...foldersBetween(root, folder)];
}

function readServers(path: string, root: string): Record<string, unknown> | undefined {
  const real = unlessMissing(() => realpathSync.native(path));
  if (real === undefined) return undefined;
  if (!isWithin(root, real)) throw new ClewError('invalid', `${path} is a link that leaves the repository.`);
  const stats = statSync(real);
  if (!stats.isFile() || stats.size > MOST_KIB * KIB)
    throw new ClewError('invalid', `${path} is not an ordinary file of up to ${MOST_KIB} KiB.`);
  return readJson(path, McpFile, decodeText)?.mcpServers;
}

export const trustedServers = ({ entries, listed }: ProjectServers): McpEntry[] =>
  listed?.trust === 'trusted' ? entries : [];

/** Read afresh each time. Of two servers with one name, that of the file nearer to the folder counts. */
export function projectServers(
  { settings, userHome }: { settings: SettingsStore; userHome: string },
  { project, folder }: ProjectSite,
): ProjectServers {
  const servers = new Map<string, { entry: unknown; path: string }>();
  const problems: string[] = [];
  const [inFolder, inProject] = [foldersDownTo(folder, userHome), foldersDownTo(project, userHome)];
  for (const holder of inProject) {
    // A worktree has no copy of a file that git ignores.
    const copies = [
      { path: join(inFolder[0], relative(inProject[0], holder), FILE_NAME), root: inFolder[0] },
      { path: join(holder, FILE_NAME), root: inProject[0] },
    ];
    try {
      for (const { path, root } of folder === project ? copies.slice(1) : copies) {
        const found = readServers(path, root);
        for (const [name, entry] of Object.entries(found ?? {})) servers.set(name, { entry, path });
        if (found) break;
      }
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  if (servers.size === 0) return { entries: [], listed: null, problems };

  const what = {
    name: 'MCP servers',
    source: [...new Set(servers.values().map(({ path }) => path))].join(', '),
    // As it was understood, so that no repeated key or odd encoding shows one thing and runs another.
    content: JSON.stringify(
      Object.fromEntries(servers.entries().map(([name, { entry }]) => [name, entry])),
      null,
      2,
    ),
  };
  const entries = [...servers].map(([name, { entry, path }]) =>
    toEntry(name, entry, { project, path, variables: { CLAUDE_PROJECT_DIR: folder } }),
  );
  try {
    return { entries, listed: { ...what, trust: settings.projects.trustIn(project, what) }, problems };
  } catch (error) {
    return { entries, listed: null, problems: [...problems, messageOf(error)] };
  }
}
