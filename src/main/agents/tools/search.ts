// The two tools that look around: grep and list. Both skip what git ignores.
import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { ignoreMissing } from '../../disk/fs-errors.ts';
import { searchResults } from './search-results.ts';
import { defineTool, readPlan } from './tool.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const MOST_MATCHES = 200;
const MOST_ENTRIES = 1000;

const Glob = z.string().optional().describe('Only files that match, such as "*.ts" or "src/**/*.css"');
const walkArguments = (glob?: string) => ['--hidden', ...(glob ? ['--glob', glob] : []), '--glob', '!.git'];

async function locate(workspace: Workspace, path: string) {
  const real = await workspace.resolve(path);
  const stats = await stat(real).catch(ignoreMissing);
  if (!stats?.isDirectory() && !stats?.isFile())
    throw new ClewError('not_found', `${path} is not a file or a folder.`);
  // ripgrep matches globs from where it runs.
  return { real, cwd: stats.isDirectory() ? real : dirname(real) };
}

export const grepTool = (workspace: Workspace) =>
  defineTool({
    name: 'grep',
    description: 'Search the contents of files with a regular expression (ripgrep syntax).',
    input: z.object({
      pattern: z.string().min(1),
      path: z.string().optional().describe('A file or folder; the project by default'),
      glob: Glob,
      ignore_case: z.boolean().optional(),
    }),
    target: ({ pattern, path }) => (path ? `${pattern} in ${path}` : pattern),
    readOnly: true,
    async plan({ pattern, path = '.', glob, ignore_case }) {
      const { real, cwd } = await locate(workspace, path);
      const layout = [
        '--null',
        '--with-filename',
        '--line-number',
        '--crlf',
        '--max-columns=300',
        '--max-columns-preview',
      ];
      const args = [...layout, ...walkArguments(glob), ignore_case ? '-i' : '-s', '-e', pattern, '--', real];
      const present = (line: string) => {
        const [file = '', match] = line.split('\0');
        return match === undefined || workspace.excludes(file)
          ? undefined
          : `${workspace.name(file)}:${match}`;
      };
      return readPlan(workspace.name(real), async ({ signal }) => ({
        output: await searchResults({ args, cwd, signal, limit: MOST_MATCHES, present }),
      }));
    },
  });

export const listTool = (workspace: Workspace) =>
  defineTool({
    name: 'list',
    description: "List a folder's entries or, with a glob, the matching files at any depth.",
    input: z.object({ path: z.string().optional().describe('The project by default'), glob: Glob }),
    target: ({ path = '.', glob }) => (glob ? `${glob} in ${path}` : path),
    readOnly: true,
    async plan({ path = '.', glob }) {
      const { real, cwd } = await locate(workspace, path);
      return readPlan(workspace.name(real), async ({ signal }) => {
        if (!glob) return { output: await listEntries(workspace, real) };
        const args = ['--files', '--sort=path', ...walkArguments(glob), '--', real];
        const present = (file: string) => (workspace.excludes(file) ? undefined : workspace.name(file));
        return { output: await searchResults({ args, cwd, signal, limit: MOST_ENTRIES, present }) };
      });
    },
  });

async function listEntries(workspace: Workspace, folder: string): Promise<string> {
  const names = (await readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => !workspace.excludes(join(folder, name)))
    .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name))
    .sort();
  const more = names.length > MOST_ENTRIES ? [`[${names.length - MOST_ENTRIES} more. Use a glob.]`] : [];
  return [...names.slice(0, MOST_ENTRIES), ...more].join('\n') || 'The folder is empty.';
}
