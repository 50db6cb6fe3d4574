// The two tools that change a file: edit and write. Both keep its encoding, line ends and mode.
import { access, constants, stat } from 'node:fs/promises';
import { z } from 'zod';
import { ClewError, failedWith } from '../../../shared/errors.ts';
import { countOf } from '../../../shared/text.ts';
import { sha256 } from '../../disk/sha256.ts';
import { replaceUserFile } from '../../disk/user-file.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { refuseMasks } from '../../workspace/secrets/masks.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Control, Plan } from '../gate.ts';
import { cellsOf } from '../../store/media/cells.ts';
import { editCells } from './notebook.ts';
import { readProjectFile } from './project-file.ts';
import {
  applySplices,
  checkCount,
  findAll,
  withLineFeeds,
  type Replacement,
  type Splice,
} from './replace-text.ts';
import { requireSeen } from './seen-files.ts';
import { TextFile } from './text-file.ts';
import { defineTool, planReading, type ToolResult } from './tool.ts';
import { unifiedDiff } from './unified-diff.ts';

/** A file as it is when its change is planned. */
interface Target {
  workspace: Workspace;
  given: string;
  real: string;
  name: string;
  existing: { bytes: Buffer; file: TextFile } | undefined;
}

interface Change {
  content: Buffer;
  text: string;
  /** For an edit, how many places it changes. */
  count?: number;
}

export const editTool = (workspace: Workspace) =>
  defineTool({
    name: 'edit',
    description:
      "Replace exact text in a file, or in a notebook's cell. Give enough of it to be unique, without the line numbers.",
    input: z.object({
      path: z.string(),
      old_text: z.string().min(1),
      new_text: z.string(),
      replace_all: z.boolean().optional(),
    }),
    target: ({ path }) => path,
    async plan({ path, ...replacement }) {
      const target = await findTarget(workspace, path);
      const file = target.existing?.file;
      if (!file) throw new ClewError('not_found', `${path} does not exist. Use the write tool.`);
      refuseMasks(`${replacement.old_text}\n${replacement.new_text}`, file.text);
      try {
        const { splices, count } = findEdits(target.name, file, replacement);
        return await planChange(target, { ...spliced(file, splices), count });
      } catch (error) {
        if (!failedWith(error, 'invalid')) throw error;
        // An edit reveals whether a text is in the file, so it needs permission to read.
        return planReading(workspace, path, () => Promise.reject(error));
      }
    },
  });

export const writeTool = (workspace: Workspace, thread: ThreadReader) =>
  defineTool({
    name: 'write',
    description: 'Create a text file, or replace all of one that you have read as it is now.',
    input: z.object({ path: z.string(), content: z.string() }),
    target: ({ path }) => path,
    plan: (input) =>
      planWrite(workspace, input, (name, { bytes }) => requireSeen(thread, name, sha256(bytes))),
  });

/** `checkSeen` throws unless the writer knows what it is about to replace. */
export async function planWrite(
  workspace: Workspace,
  { path, content }: { path: string; content: string },
  checkSeen: (name: string, existing: NonNullable<Target['existing']>) => void,
): Promise<Plan<ToolResult>> {
  const target = await findTarget(workspace, path);
  const { name, existing } = target;
  refuseMasks(content, existing?.file.text);
  if (!existing?.bytes.length) return planChange(target, { content: Buffer.from(content), text: content });
  const { file } = existing;
  const text = withLineFeeds(content).replace(/^\ufeff/, '');
  if (text !== file.text) checkSeen(name, existing);
  return planChange(target, spliced(file, [{ start: 0, end: file.text.length, text }]));
}

async function findTarget(workspace: Workspace, given: string): Promise<Target> {
  const real = await workspace.resolve(given);
  const name = workspace.name(real);
  const bytes = await readProjectFile(real, name);
  return { workspace, given, real, name, existing: bytes && { bytes, file: new TextFile(bytes, name) } };
}

/** In a notebook, the cells come first, as they are what `read` shows. `grep` shows its JSON. */
function findEdits(name: string, { text }: TextFile, replacement: Replacement) {
  const cells = cellsOf(name, text);
  const inCells = cells && editCells(text, cells, replacement);
  const splices = inCells?.count ? inCells.splices : findAll(text, replacement);
  const count = inCells?.count || splices.length;
  checkCount(count, name, replacement);
  if (cells && !cellsOf(name, applySplices(text, splices)))
    throw new ClewError('invalid', `That would leave ${name} no valid notebook. Edit the text of a cell.`);
  return { splices, count };
}

const spliced = (file: TextFile, splices: Splice[]): Change => ({
  content: file.spliced(splices),
  text: applySplices(file.text, splices),
});

async function planChange(target: Target, { content, text, count }: Change): Promise<Plan<ToolResult>> {
  const { workspace, given, real, name, existing } = target;
  const edited_from = existing && count !== undefined ? sha256(existing.bytes) : undefined;
  const file = { path: name, hash: sha256(content), edited_from };
  if (existing?.bytes.equals(content))
    return planReading(workspace, given, () =>
      Promise.resolve({ output: `${name} already has that content.`, file }),
    );
  // Replacing by rename would otherwise get past a file's being read-only.
  if (existing) await access(real, constants.W_OK);
  const diff = unifiedDiff(name, existing?.file.text, text);

  async function run({ masker }: Control): Promise<ToolResult> {
    await checkUntouched(target);
    // A project that has been moved away is not made again.
    await access(workspace.project);
    const output = await describe(target, count);
    // It learns the values that are about to be replaced.
    await masker.refresh();
    await replaceUserFile(real, content);
    return { output, diff: masker.maskDiff(diff), file };
  }
  return { actions: [{ kind: 'edit', ...workspace.names(real, given), diff }], run };
}

async function checkUntouched({ workspace, given, real, name, existing }: Target): Promise<void> {
  const now = await readProjectFile(real, name);
  const isSame = existing && now ? existing.bytes.equals(now) : !existing && !now;
  if (isSame && (await workspace.resolve(given)) === real) return;
  throw new ClewError(
    'busy',
    `${name} was changed by someone else meanwhile, so it was left alone. Read it again.`,
  );
}

async function describe({ workspace, given, real, name, existing }: Target, count = 1): Promise<string> {
  // Writing through would change files that no approval names and no rewind restores.
  const twins = existing ? (await stat(real)).nlink - 1 : 0;
  return [
    `${existing ? 'Changed' : 'Created'} ${name}${count > 1 ? ` in ${countOf(count, 'place')}` : ''}.`,
    workspace.names(real, given).given && `That is where ${given} leads.`,
    twins > 0 &&
      `It had ${countOf(twins, 'other hard link')}, where the content is as it was: they are now separate files.`,
    existing?.file.isGuessed && `It was read and written as ${existing.file.encoding}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
