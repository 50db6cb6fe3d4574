// What a rewind would do, and what a turn did. Nothing here writes to a project.
import { ClewError } from '../../../shared/errors.ts';
import type { RewindScope } from '../../../shared/log/events.ts';
import type { ChangeSummary, RewindPreview, RewindRequest } from '../../../shared/rewind.ts';
import { countOf } from '../../../shared/text.ts';
import { inRanges } from '../../store/threads/ranges.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { appliedWarning } from '../worktree/standing-applies.ts';
import type { Stores } from '../stores.ts';
import { keptCheckpoints, promptOf, rootOfTurn, rootsOf, whereIs } from './checkpoint-rows.ts';
import {
  destinationOf,
  folderRestores,
  needsFiles,
  nothingKept,
  bringWorktreeBack,
  type Destination,
} from './destination.ts';
import { settleRestores, whyBusy } from '../restore-lock.ts';

const SCOPES_WITHIN: Record<RewindScope, RewindScope[]> = {
  both: ['both', 'files', 'chat'],
  files: ['files', 'chat'],
  chat: ['chat'],
};

export function previewRewind(
  stores: Stores<'threads' | 'checkpoints' | 'locksFolder' | 'worktrees'>,
  id: string,
  request: RewindRequest,
): Promise<RewindPreview> {
  return stores.threads.read(id, async (thread) => {
    const destination = await destinationOf(thread, request);
    const preview: RewindPreview = {
      scope: request.scope ?? destination.scope,
      scopes: 'branch' in request ? ['both', 'chat'] : SCOPES_WITHIN[destination.scope],
      busy: null,
      switched_branch: null,
      changes: [],
      kept: [],
      not_restored: [],
      warnings: newerTurnsWarning(thread, destination),
      digests: {},
    };
    const restores =
      preview.scope === 'chat' ? [] : await folderRestores(stores, thread, destination, request);
    if (restores.length > 0) preview.warnings.push(...appliedWarning(thread, destination.seq));
    for (const { request: restore, nameOf } of restores) {
      await settleRestores(stores, restore.root);
      const part = await stores.checkpoints.preview(restore);
      if (!part) continue;
      const named = <File extends { path: string }>(files: File[]) =>
        files.map((file) => ({ ...file, path: nameOf(file.path) }));
      preview.changes = preview.changes.concat(named(part.changes));
      preview.kept = preview.kept.concat(named(part.kept));
      preview.not_restored = preview.not_restored.concat(named(part.not_restored));
      preview.warnings.push(...part.warnings);
      preview.switched_branch ??= part.switched_branch;
      preview.busy ??= await whyBusy(stores, restore.root);
      preview.digests[restore.root] = part.digest;
    }
    if (restores.length > 0 && Object.keys(preview.digests).length === 0 && needsFiles(destination))
      throw nothingKept();
    const chatOnly = preview.switched_branch !== null && !request.scope && !request.exact;
    return chatOnly ? { ...preview, scope: 'chat' } : preview;
  });
}

function newerTurnsWarning(thread: ThreadReader, { undone, visible, logged }: Destination): string[] {
  if (!undone || logged.to_branch !== undefined) return [];
  const { length } = thread
    .after(undone.seq, ['user'])
    .filter(({ seq }) => !inRanges(visible, seq))
    .toArray();
  return length > 0
    ? [`This also hides the ${countOf(length, 'turn')} made since. Redo brings that back.`]
    : [];
}

/** In the order of `turns`, with one scan of each folder. */
export function summarizeCheckpoints(
  stores: Stores<'threads' | 'checkpoints' | 'worktrees'>,
  id: string,
  turns: number[],
): Promise<ChangeSummary[]> {
  return stores.threads.read(id, async (thread) => {
    const kept = await keptCheckpoints(stores, thread);
    for (const turn of turns) rootOfTurn(thread, kept, turn);
    const seqs = turns.map((turn) => promptOf(thread, turn).seq);
    await bringWorktreeBack(stores, id);
    const byRoot: ChangeSummary[][] = [];
    for (const root of await rootsOf(stores, thread))
      byRoot.push(await stores.checkpoints.summaries({ root, thread: id, seqs }));
    return seqs.map((_seq, index) => {
      const total = (field: keyof ChangeSummary) =>
        byRoot.reduce((sum, rows) => sum + (rows[index]?.[field] ?? 0), 0);
      return { files: total('files'), added: total('added'), deleted: total('deleted') };
    });
  });
}

/** A unified diff of the thread's own changes to one file, in the attempt that ended at `seq`. */
export function diffOfTurn(
  stores: Stores<'threads' | 'checkpoints'>,
  id: string,
  seq: number,
  path: string,
): Promise<string> {
  return stores.threads.read(id, async (thread) => {
    const end = thread.at(seq);
    if (end?.type !== 'turn_end' || !end.changes)
      throw new ClewError('not_found', 'That turn changed no files.');
    const { worktree, attempt_seq = promptOf(thread, end.turn).seq, before_step } = end.changes;
    const root = await whereIs(stores, thread, worktree);
    return stores.checkpoints.diffOfAttempt({ root, thread: id, seq: attempt_seq, before_step, path });
  });
}
