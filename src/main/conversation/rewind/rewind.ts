// A rewind, its undo and a switch of branch are one operation: take back the thread's changes since a point, then log which events show.
import { ClewError, failedWith } from '../../../shared/errors.ts';
import type { RestoredFolder, Rewind, RewindScope } from '../../../shared/log/events.ts';
import { describeRewind } from '../../../shared/rewind-text.ts';
import type { FilesReport, RewindRequest, RewindResult } from '../../../shared/rewind.ts';
import { firstNames } from '../../../shared/text.ts';
import { inRanges } from '../../store/threads/ranges.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { toPath } from '../../workspace/git/paths.ts';
import type { Stores } from '../stores.ts';
import { lockThread } from '../turn/recover.ts';
import { closeRewoundTurn } from './close-rewound-turn.ts';
import {
  destinationOf,
  folderRestores,
  needsFiles,
  nothingKept,
  type Destination,
  type FolderRestore,
} from './destination.ts';
import { holdForRestore, whyBusy } from '../restore-lock.ts';
import { appliedWarning } from '../worktree/standing-applies.ts';

/** How many files the model is told of by name. */
const TOLD_FILES = 50;

/** Files that have been written under a journal, and await the log. */
interface Restored {
  folders: RestoredFolder[];
  report: FilesReport;
}

const nothingRestored = (warnings: string[] = []): Restored => ({
  folders: [],
  report: { restored: [], removed: [], kept: [], not_restored: [], warnings },
});

export async function rewindThread(
  stores: Stores<'threads' | 'sessions' | 'checkpoints' | 'locksFolder' | 'worktrees'>,
  id: string,
  request: RewindRequest,
): Promise<RewindResult> {
  await using writer = await lockThread(stores, id);
  const thread = writer.reader;
  if (request.revision !== undefined && request.revision !== thread.summary.revision)
    throw new ClewError('busy', 'The thread was rewound from elsewhere meanwhile. Choose again.');
  const destination = await destinationOf(thread, request);
  const wanted = request.scope ?? destination.scope;
  if ('branch' in request && wanted === 'files')
    throw new ClewError('invalid', 'A switch of branch always moves the chat.');
  const restores = wanted === 'chat' ? [] : await folderRestores(stores, thread, destination, request);
  // An agent that keeps its own history must not remember the turns that are hidden.
  await stores.sessions.end(id, 'replaced');

  using locks = new DisposableStack();
  // In one order, so that two rewinds never wait for each other.
  for (const root of restores.map((restore) => restore.request.root).sort())
    locks.use(await holdForRestore(stores, root));
  let restored: Restored, event: Rewind;
  try {
    restored = await restoreFiles(stores, restores, request, thread.summary.next_seq);
    const hasNoFiles = restored.folders.length === 0 && restored.report.warnings.length === 0;
    if (restores.length > 0 && hasNoFiles && needsFiles(destination)) throw nothingKept();
    const scope = restored.folders.length > 0 ? wanted : 'chat';
    await rewindBase(stores, thread, destination, restores, restored);
    event = await writer.append(eventOf(thread, destination, scope, restored));
  } catch (error) {
    // One that cannot be rolled back now stays in its journal, and is tried again before the folder is next used.
    await Promise.allSettled(restores.map(({ request: { root } }) => stores.checkpoints.rollBack(root)));
    throw error;
  }
  for (const { worktree } of restored.folders) await stores.checkpoints.commitRestore(worktree);
  if (restored.folders.length > 0) restored.report.warnings.push(...appliedWarning(thread, destination.seq));
  if (destination.step && event.scope !== 'files') await closeRewoundTurn(stores, writer, destination.step);

  const { prompt } = destination;
  return {
    ...restored.report,
    seq: event.seq,
    scope: event.scope,
    summary: describeRewind(event),
    prompt: prompt
      ? { text: prompt.text, attachments: prompt.attachments, agent: prompt.agent, model: prompt.model }
      : null,
  };
}

async function restoreFiles(
  stores: Stores<'threads' | 'checkpoints'>,
  restores: FolderRestore[],
  { scope, exact, previewed }: RewindRequest,
  seq: number,
): Promise<Restored> {
  const { checkpoints } = stores;
  const { folders, report } = nothingRestored();
  for (const { request, nameOf } of restores) {
    const { root } = request;
    const guards = { digest: previewed && (previewed[root] ?? ''), sameBranch: !scope && !exact };
    const outcome = await checkpoints
      .beginRestore({ ...request, ...guards, seq })
      .catch(async (error: unknown) => {
        const busy = failedWith(error, 'busy') && (await whyBusy(stores, root));
        throw busy ? new ClewError('busy', busy) : error;
      });
    if (!outcome) continue;
    if ('switched_branch' in outcome) {
      for (const { worktree } of folders) await checkpoints.rollBack(worktree);
      return nothingRestored([`${outcome.switched_branch} Only the chat was rewound.`]);
    }
    const { undo_point, restored, removed } = outcome;
    folders.push({ worktree: root, undo_point, restored: restored.length, removed: removed.length });
    for (const list of ['restored', 'removed'] as const)
      report[list] = report[list].concat(outcome[list].map(nameOf));
    for (const list of ['kept', 'not_restored'] as const)
      report[list] = report[list].concat(
        outcome[list].map(({ path, reason }) => ({ path: nameOf(path), reason })),
      );
    report.warnings.push(...outcome.warnings);
  }
  return { folders, report };
}

/** A worktree's base goes back with its files, or the next Apply would take out of the project what they now lack. */
async function rewindBase(
  { worktrees }: Stores<'worktrees'>,
  { id, summary }: ThreadReader,
  destination: Destination,
  restores: FolderRestore[],
  { report }: Restored,
): Promise<void> {
  const own = restores.find(({ request }) => request.root === worktrees.of(id)?.path);
  const paths = own?.within([...report.restored, ...report.removed]).map(toPath) ?? [];
  if (paths.length > 0)
    await worktrees.updateBase(id, {
      type: 'rewound',
      seq: summary.next_seq,
      before: destination.seq,
      paths,
    });
}

function eventOf(
  thread: ThreadReader,
  destination: Destination,
  scope: RewindScope,
  { folders, report }: Restored,
) {
  const was_visible = thread.visibleRanges;
  // The undo of a rewind of files takes back the later turns' files, so it hides those turns too.
  const visible = scope === 'files' && destination.scope !== 'files' ? was_visible : destination.visible;
  const [files, ...others] = folders;
  const hidden = () =>
    thread.after(destination.seq - 1, ['other']).filter(({ seq }) => !inRanges(visible, seq));
  const reverted = () =>
    hidden()
      .flatMap((entry) => (entry.type === 'move' && entry.reason !== 'apply' ? entry.paths : []))
      .toArray();
  const stale = {
    both: () => [...new Set(reverted()).intersection(new Set(report.kept.map(({ path }) => path)))],
    files: () => [...report.removed, ...report.restored],
    // Their files stay as they are, so what hidden rewinds had to tell still holds.
    chat: () =>
      hidden()
        .flatMap((entry) => (entry.type === 'rewind' ? (entry.stale_files ?? []) : []))
        .toArray()
        .concat(reverted()),
  }[scope]();
  return {
    type: 'rewind' as const,
    scope,
    visible,
    was_visible,
    ...destination.logged,
    files,
    other_files: others.length > 0 ? others : undefined,
    stale_files: stale.length > 0 ? firstNames([...new Set(stale)], TOLD_FILES) : undefined,
  };
}
