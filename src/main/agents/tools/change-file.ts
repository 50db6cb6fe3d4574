// The two tools that change a file: edit and write. Both keep its encoding, line ends and mode.
import { access, constants } from 'node:fs/promises';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { countOf } from '../../../shared/text.ts';
import { replaceUserFile } from '../../disk/user-file.ts';
import type { Plan } from '../gate.ts';
import { asTextFile, readProjectFile } from './project-file.ts';
import { defineTool, readPlan, type ToolResult } from './tool.ts';
import { unifiedDiff } from './unified-diff.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export const editTool = (workspace: Workspace) =>
  defineTool({
    name: 'edit',
    description: 'Replace exact text in a file. Give enough of it to be unique, without the line numbers.',
    input: z.object({
      path: z.string(),
      old_text: z.string().min(1),
      new_text: z.string(),
      replace_all: z.boolean().optional(),
    }),
    target: ({ path }) => path,
    plan: ({ path, old_text, new_text, replace_all }) =>
      planChange(workspace, path, (text) => {
        if (text === undefined)
          throw new ClewError('not_found', `${path} does not exist. Use the write tool.`);
        // In a file of mixed line ends, the model has seen them all as LF.
        const inLineEnds = (part: string) =>
          text.includes(old_text) ? part : part.replace(/\r?\n/g, '\r\n');
        const pieces = text.split(inLineEnds(old_text));
        if (pieces.length === 1)
          throw new ClewError('invalid', `old_text is not in ${path}. Read the file again.`);
        if (pieces.length > 2 && !replace_all) {
          const times = countOf(pieces.length - 1, 'time');
          throw new ClewError(
            'invalid',
            `old_text occurs ${times} in ${path}. Give more of it, or set replace_all.`,
          );
        }
        return pieces.join(inLineEnds(new_text));
      }),
  });

export const writeTool = (workspace: Workspace) =>
  defineTool({
    name: 'write',
    description: 'Create a text file, or replace all of one.',
    input: z.object({ path: z.string(), content: z.string() }),
    target: ({ path }) => path,
    plan: ({ path, content }) => planChange(workspace, path, () => content),
  });

export async function planChange(
  workspace: Workspace,
  path: string,
  change: (text: string | undefined) => string,
): Promise<Plan<ToolResult>> {
  const real = await workspace.resolve(path);
  const name = workspace.name(real);
  const bytes = await readProjectFile(real, name);
  const file = bytes && asTextFile(bytes, name);
  const text = change(file?.text);
  if (text === file?.text)
    return readPlan(name, () => Promise.resolve({ output: `${name} already has that content.` }));
  const content = file?.encode(text) ?? Buffer.from(text);
  // Replacing by rename would otherwise get past a file's being read-only.
  if (bytes) await access(real, constants.W_OK);

  const diff = unifiedDiff(name, file?.text, text);

  async function run(): Promise<ToolResult> {
    const now = await readProjectFile(real, name);
    const untouched = bytes && now ? bytes.equals(now) : bytes === now;
    if (!untouched || (await workspace.resolve(path)) !== real) {
      throw new ClewError(
        'busy',
        `${name} was changed by someone else meanwhile, so it was left alone. Read it again.`,
      );
    }
    // A project that has been moved away is not made again.
    await access(workspace.project);
    await replaceUserFile(real, content);
    return { output: `${bytes ? 'Changed' : 'Created'} ${name}.`, diff };
  }
  return { actions: [{ kind: 'edit', path: name, diff }], run };
}
