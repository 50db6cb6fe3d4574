import { MIB } from '../../shared/limits.ts';
import { countOf } from '../../shared/text.ts';
import type { ApplyPreview, ApplyResult } from '../../shared/worktree.ts';
import { findThread } from '../conversation/read-thread.ts';
import { applyWorktree, bringProjectIn, previewApply, undoApply } from '../conversation/worktree/apply.ts';
import { removeWorktree } from '../conversation/worktree/remove.ts';
import { openHome, type Home } from '../home/open-home.ts';
import { confirm } from './prompts.ts';
import { EXIT, print, printItems, printJson, tell, UsageError } from './terminal.ts';

interface Flags {
  again?: true;
  yes?: true;
  json?: true;
}

const tellOf = (heading: string, lines: string[]) =>
  lines.length > 0 && tell([heading, ...lines.map((line) => `  ${line}`)].join('\n'));

/** Resolves to the exit code. */
export async function apply(name: string, flags: Flags & { undo?: true; bringIn?: true }): Promise<number> {
  if ([flags.undo, flags.bringIn, flags.again].filter(Boolean).length > 1)
    throw new UsageError('Use only one of --undo, --bring-in and --again.');
  await using home = openHome({ env: process.env });
  const id = await findThread(home, name);
  if (flags.bringIn) return await bringIn(home, id, flags);
  const { applied, conflicts } = await (flags.undo ? undo(home, id, flags) : applyNew(home, id, flags));
  if (flags.json) printJson({ applied, conflicts });
  return conflicts.length > 0 ? EXIT.failed : EXIT.done;
}

async function applyNew(home: Home, id: string, { again, yes }: Flags): Promise<ApplyResult> {
  const preview = await previewApply(home, id, { again });
  const { changes, conflicts, digest, root } = preview;
  if (preview.other_branch !== null) tell(preview.other_branch);
  const lost = again ? [] : preview.lost;
  tellOf('The project no longer has what was applied to these. To bring that too, add --again:', lost);
  tellOf('Not applied, as they are ignored or too large:', preview.left_out);
  if (conflicts.length === 0 && changes.length > 0) {
    announce(preview);
    await confirm(`Apply ${countOf(changes.length, 'file')} to ${root}?`, yes);
  }
  const result = await applyWorktree(home, id, { again, digest });
  if (result.conflicts.length > 0) {
    tellOf('Nothing was written, as these conflict with the project:', result.conflicts);
    tell(`To have the agent resolve that in the worktree: clew apply ${id} --bring-in`);
  } else if (result.applied.length === 0)
    tell(lost.length > 0 ? 'Nothing is new.' : 'The project has all of this worktree’s changes already.');
  else tell(`Applied ${countOf(result.applied.length, 'file')}. To undo: clew apply ${id} --undo`);
  return result;
}

function announce({ changes, replacing, discarding }: ApplyPreview): void {
  tellOf(
    'Changes to the project:',
    changes.map(({ path, change, added, deleted }) => `${change.padEnd(8)} ${path} +${added} -${deleted}`),
  );
  tellOf('These replace changes that were made in the project:', replacing);
  tellOf('These discard work in the project that is not committed:', discarding);
}

async function undo(home: Home, id: string, { yes }: Flags): Promise<ApplyResult> {
  await confirm('Take the last Apply back out of the project?', yes);
  const result = await undoApply(home, id);
  if (result.conflicts.length > 0)
    tellOf('Nothing was written, as the applied lines have been changed since in:', result.conflicts);
  else
    tell(`Took back the changes to ${countOf(result.applied.length, 'file')}. The worktree still has them.`);
  return result;
}

async function bringIn(home: Home, id: string, { yes, json }: Flags): Promise<number> {
  await confirm('Merge the project’s changes into the worktree?', yes);
  const { brought, marked, unmerged, request } = await bringProjectIn(home, id);
  tell(`Brought in ${countOf(brought.length, 'file')}.`);
  if (json) printJson({ brought, marked, unmerged });
  else if (request !== null) print(`${request}\n`);
  if (request !== null) tell(`Send that to the agent with: clew run --resume ${id}`);
  return EXIT.done;
}

export async function worktrees({ remove, yes, json }: Flags & { remove?: string }): Promise<void> {
  await using home = openHome({ env: process.env });
  if (remove !== undefined) {
    const id = await findThread(home, remove);
    await confirm('Remove the worktree? Its work is kept, and the next message brings it back.', yes);
    await removeWorktree(home, id);
    tell(`Removed the worktree of ${id}.`);
    if (!json) return;
  }
  const items = await home.worktrees.list();
  printItems(
    items,
    { json, ifEmpty: 'No thread has a worktree.' },
    ({ thread_id, bytes, path, project }) =>
      `${thread_id}  ${String(Math.ceil(bytes / MIB)).padStart(6)} MiB  ${path}  (${project})`,
  );
}
