// The command that readies a new worktree, such as `npm ci`. Repositories already say it for Cursor and for Codex.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { describeIssues } from '../../../shared/parse.ts';
import { unlessMissing } from '../../disk/fs-errors.ts';
import { decodeText } from '../../disk/text.ts';
import type { WorktreeRecord } from './record.ts';

export interface SetupCommand {
  command: string;
  folder: string;
  env: Record<string, string>;
  /** If it is the repository's: the file that has it, and all that the user must trust before it runs. */
  from?: { source: string; content: string };
}

const CURSOR_FILE = '.cursor/worktrees.json';
const CODEX_FILE = '.codex/environments/environment.toml';
const WINDOWS = process.platform === 'win32';

/** Commands, or the path of a script from the file's own folder. */
const CursorSteps = z.union([z.array(z.string()), z.string()]).optional();
const CursorFile = z.object({
  'setup-worktree': CursorSteps,
  'setup-worktree-unix': CursorSteps,
  'setup-worktree-windows': CursorSteps,
});

const Script = z.object({ script: z.string().optional() });
const CodexFile = z.object({
  setup: Script.extend({ darwin: Script, linux: Script, win32: Script }).partial().optional(),
});

const readText = (path: string) => unlessMissing(() => decodeText(readFileSync(path)));

function readConfig<T>(folder: string, name: string, parse: (text: string) => unknown, schema: z.ZodType<T>) {
  try {
    const text = readText(join(folder, name));
    return text === undefined ? undefined : schema.parse(parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? describeIssues(error) : messageOf(error);
    throw new ClewError('invalid', `${name} cannot be read: ${cause}`);
  }
}

const quoted = (path: string) =>
  WINDOWS ? `& '${path.replaceAll("'", "''")}'` : `'${path.replaceAll("'", "'\\''")}'`;

function fromCursor(folder: string): Pick<SetupCommand, 'command' | 'from'> | undefined {
  const config = readConfig(folder, CURSOR_FILE, JSON.parse, CursorFile);
  const steps =
    config?.[WINDOWS ? 'setup-worktree-windows' : 'setup-worktree-unix'] ?? config?.['setup-worktree'];
  if (typeof steps !== 'string') {
    // A step that fails ends it, as Cursor runs them one by one.
    const command = steps?.length
      ? [...(WINDOWS || steps.length === 1 ? [] : ['set -e']), ...steps].join('\n')
      : '';
    return command ? { command, from: { source: CURSOR_FILE, content: command } } : undefined;
  }
  const script = `./.cursor/${steps}`;
  const content = readText(join(folder, script));
  if (content === undefined)
    throw new ClewError('not_found', `${CURSOR_FILE} names ${steps}, which is not there.`);
  return { command: quoted(script), from: { source: join(script), content } };
}

function fromCodex(folder: string): Pick<SetupCommand, 'command' | 'from'> | undefined {
  const { script, ...platforms } = readConfig(folder, CODEX_FILE, parseToml, CodexFile)?.setup ?? {};
  const own = new Map(Object.entries(platforms)).get(process.platform)?.script?.trim();
  const command = (own || script)?.trim();
  return command ? { command, from: { source: CODEX_FILE, content: command } } : undefined;
}

/** `own` is the user's command for the project. It comes first, and if it is empty nothing runs. */
export function setupCommandOf(record: WorktreeRecord, own: string | undefined): SetupCommand | undefined {
  const { path, repository, project } = record;
  const env = {
    CLEW_PROJECT: project,
    ROOT_WORKTREE_PATH: repository,
    CODEX_SOURCE_TREE_PATH: repository,
    CODEX_WORKTREE_PATH: path,
  };
  if (own !== undefined) return own.trim() ? { command: own, folder: record.folder, env } : undefined;
  for (const folder of new Set([record.folder, path])) {
    const found = fromCursor(folder) ?? fromCodex(folder);
    if (found) return { ...found, folder, env };
  }
  return undefined;
}
