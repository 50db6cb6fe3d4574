// The two tools that look around: grep and list.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Workspace } from '../../workspace/workspace.ts';
import { admits, isFolderToSearch, selectFiles, Skipped, type Scope } from './file-selection.ts';
import { searchFiles } from './search-files.ts';
import { defineTool, planReading } from './tool.ts';

const MOST_MATCHES = 200;
const MOST_ENTRIES = 1000;
const LINE_CHARACTERS = 300;
const NO_FILES =
  'Nothing found. The glob matches no file. To look in an ignored folder, give it as the path.';

const Glob = z
  .string()
  .optional()
  .describe('Only files that match, such as "*.ts" or "src/**/*.css". What git ignores stays out');

/** `look` resolves to the lines of the answer, which are then masked and followed by what was left out. */
const planLook = (
  workspace: Workspace,
  path: string,
  look: (scope: Scope, real: string, isFolder: boolean) => Promise<string[]>,
) =>
  planReading(workspace, path, async (real, control) => {
    const skipped = new Skipped();
    const lines = await look({ workspace, control, skipped }, real, await isFolderToSearch(real, path));
    return { output: control.masker.mask([...lines, ...skipped.notes(workspace)].join('\n')) };
  });

const clip = (line: string) =>
  line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS).toWellFormed()} [… more]` : line;

const firstOf = (lines: string[], most: number, note: string) =>
  lines.length > most ? [...lines.slice(0, most), note] : lines;

export const grepTool = (workspace: Workspace) =>
  defineTool({
    name: 'grep',
    description:
      'Search the contents of files with a regular expression (ripgrep syntax). What git ignores is searched only if it is the path.',
    input: z.object({
      pattern: z.string().min(1),
      path: z.string().optional().describe('A file or folder; the project by default'),
      glob: Glob,
      ignore_case: z.boolean().optional(),
    }),
    target: ({ pattern, path }) => (path ? `${pattern} in ${path}` : pattern),
    readOnly: true,
    plan: ({ pattern, path = '.', glob, ignore_case: ignoreCase = false }) =>
      planLook(workspace, path, async (scope, real, isFolder) => {
        const { masker } = scope.control;
        const [files] = await Promise.all([
          isFolder ? selectFiles(scope, real, glob) : [real],
          masker.refresh(),
        ]);
        if (glob && files.length === 0) return [NO_FILES];
        const matches = await searchFiles(scope, files, { pattern, ignoreCase, limit: MOST_MATCHES });
        if (matches.length === 0) return ['Nothing found.'];
        const lines = matches.map(({ path, line }) => `${workspace.name(path)}:${clip(masker.mask(line))}`);
        return firstOf(lines, MOST_MATCHES, `[Only the first ${MOST_MATCHES} are shown. Narrow the search.]`);
      }),
  });

export const listTool = (workspace: Workspace) =>
  defineTool({
    name: 'list',
    description: "List a folder's entries or, with a glob, the matching files at any depth.",
    input: z.object({ path: z.string().optional().describe('The project by default'), glob: Glob }),
    target: ({ path = '.', glob }) => (glob ? `${glob} in ${path}` : path),
    readOnly: true,
    plan: ({ path = '.', glob }) =>
      planLook(workspace, path, async (scope, real, isFolder) => {
        if (!isFolder) return [workspace.name(real)];
        const names = glob
          ? (await selectFiles(scope, real, glob)).map((file) => workspace.name(file))
          : await entriesOf(scope, real);
        if (names.length === 0) return [glob ? NO_FILES : 'The folder has nothing to list.'];
        return firstOf(
          names,
          MOST_ENTRIES,
          `[${names.length - MOST_ENTRIES} more. Narrow them with a glob.]`,
        );
      }),
  });

const entriesOf = async (scope: Scope, folder: string): Promise<string[]> =>
  (await readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => admits(scope, join(folder, name)))
    .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name))
    .sort();
