import { ClewError } from '../../shared/errors.ts';
import { KEPT_REASONS } from '../../shared/rewind-text.ts';
import type { FilesReport, RewindPreview, RewindRequest } from '../../shared/rewind.ts';
import { countOf } from '../../shared/text.ts';
import { findThread } from '../conversation/read-thread.ts';
import { listBranches } from '../conversation/rewind/branches.ts';
import { listCheckpoints } from '../conversation/rewind/checkpoint-rows.ts';
import { eraseRewound } from '../conversation/rewind/erase.ts';
import { previewRewind, summarizeCheckpoints } from '../conversation/rewind/preview.ts';
import { settleRestores } from '../conversation/restore-lock.ts';
import { rewindThread } from '../conversation/rewind/rewind.ts';
import { openHome, type Home } from '../home/open-home.ts';
import { confirm } from './prompts.ts';
import { announceRemoval } from './removal.ts';
import { print, printItems, printJson, shortTime, tell, UsageError } from './terminal.ts';

export async function checkpoints(name: string, { json }: { json?: true }): Promise<void> {
  await using home = openHome({ env: process.env });
  const id = await findThread(home, name);
  await settleRestores(home);
  const { items: newestFirst, reason } = await listCheckpoints(home, id);
  const rows = newestFirst.toReversed();
  const summaries = await summarizeCheckpoints(
    home,
    id,
    rows.map(({ turn }) => turn),
  );
  const items = rows.flatMap((row, index) => (summaries[index] ? { ...row, ...summaries[index] } : []));
  if (reason) tell(reason);
  printItems(items, { json }, ({ turn, created_at, files, added, deleted, prompt }) => {
    const changes = `${countOf(files, 'file')} · +${added} −${deleted}`;
    return `${String(turn).padStart(4)}  ${shortTime(created_at)}  ${changes.padEnd(24)}  ${prompt}`;
  });
}

export async function branches(name: string, { json }: { json?: true }): Promise<void> {
  await using home = openHome({ env: process.env });
  const items = await home.threads.read(await findThread(home, name), listBranches);
  printItems(
    items,
    { json, ifEmpty: 'This thread has no branches.' },
    ({ id, from_turn, created_at, prompt, current }) =>
      `${current ? '*' : ' '} ${id.padStart(6)}  ${shortTime(created_at)}  turn ${String(from_turn).padEnd(4)}  ${prompt}`,
  );
}

interface RewindOptions {
  branch?: string;
  turn?: number;
  only?: 'chat' | 'files';
  undo?: true;
  erase?: true;
  exact?: true;
  dryRun?: true;
  withForks?: true;
  yes?: true;
  json?: true;
}

export async function rewind(name: string, options: RewindOptions): Promise<void> {
  const { turn, branch, only, undo, erase, exact, dryRun, withForks, yes, json } = options;
  if (turn === undefined && branch === undefined && !undo && !erase)
    throw new UsageError('Say what to do: --turn N, --undo, --branch B or --erase.');
  if (withForks && !erase) throw new UsageError('--with-forks goes with --erase.');
  if (exact && only === 'chat')
    throw new UsageError('--exact is about files, so it does not go with --only chat.');
  await using home = openHome({ env: process.env });
  const id = await findThread(home, name);
  // The project may have been moved here. If that cannot be told, it is rewound where the log says.
  await home.checkpoints.recognise(process.cwd()).catch(() => undefined);
  const request: RewindRequest = {
    ...(turn !== undefined ? { turn } : branch !== undefined ? { branch } : { undo: 'latest' }),
    scope: only,
    exact,
  };
  if (erase) await eraseCommand(home, id, options);
  else if (dryRun) showPlan(await previewRewind(home, id, request), json);
  else await carryOut(home, id, yes ? request : await confirmed(home, id, request), json);
}

function showPlan(preview: RewindPreview, json: true | undefined): void {
  const report = reportOf(preview);
  for (const warning of report.warnings) tell(warning);
  if (json) printJson({ ...report, scope: preview.scope, dry_run: true });
  else for (const line of linesOf(report, PLANNED, preview)) print(`${line}\n`);
  tell('Nothing was changed.');
}

/** Shows the preview and asks. The request that it gives writes no file that was not shown. */
async function confirmed(home: Home, id: string, request: RewindRequest): Promise<RewindRequest> {
  const preview = await previewRewind(home, id, request);
  const { scope, busy, digests } = preview;
  if (busy && scope !== 'chat') throw new ClewError('busy', busy);
  const report = reportOf(preview);
  for (const line of [...report.warnings, ...linesOf(report, PLANNED, preview)]) tell(line);
  const what = scope === 'both' ? 'files and chat' : scope;
  const question =
    'turn' in request
      ? `Rewind ${what} to before turn ${request.turn}?`
      : 'branch' in request
        ? `Switch ${what} to branch ${request.branch}?`
        : 'Undo the latest rewind?';
  await confirm(question, false);
  return { ...request, scope, previewed: digests };
}

async function carryOut(
  home: Home,
  id: string,
  request: RewindRequest,
  json: true | undefined,
): Promise<void> {
  const { summary, ...result } = await rewindThread(home, id, request);
  for (const warning of result.warnings) tell(warning);
  if (json) {
    printJson({ ...result, prompt: result.prompt?.text ?? null });
    return;
  }
  for (const line of linesOf(result, DONE)) print(`${line}\n`);
  tell(`${summary}. To take that back: clew rewind ${id} --undo`);
}

async function eraseCommand(
  home: Home,
  id: string,
  { branch, dryRun, withForks, yes, json }: RewindOptions,
): Promise<void> {
  const { files, digest } = await announceRemoval(home, id, 'erase', branch);
  const what = branch === undefined ? 'the rewound turns' : `branch ${branch}`;
  if (!dryRun) {
    await confirm(`Erase ${what} for good? No rewind can bring that back.`, yes);
    await eraseRewound(home, id, { withForks: withForks ?? false, branch, digest });
  }
  if (json) printJson({ id, erased: !dryRun, ...files });
  else tell(dryRun ? 'Nothing was changed.' : `Erased ${what}.`);
}

/** The report that the rewind would give. */
function reportOf({
  scope,
  changes,
  kept,
  not_restored,
  warnings,
  switched_branch,
  busy,
}: RewindPreview): FilesReport {
  const switched =
    switched_branch && `${switched_branch}${scope === 'chat' ? ' Only the chat would be rewound.' : ''}`;
  const first = switched ? [switched] : [];
  if (scope === 'chat')
    return { restored: [], removed: [], kept: [], not_restored: [], warnings: switched ? first : warnings };
  const paths = (added: boolean) =>
    changes.filter(({ change }) => (change === 'added') === added).map(({ path }) => path);
  return {
    restored: paths(false),
    removed: paths(true),
    kept: kept.map(({ path, because }) => ({ path, reason: KEPT_REASONS[because] })),
    not_restored,
    warnings: [...first, ...(busy ? [busy] : []), ...warnings],
  };
}

const DONE = { kept: 'kept', restored: 'restored', removed: 'removed', not_restored: 'not restored' };
const PLANNED = { kept: 'keep', restored: 'restore', removed: 'remove', not_restored: 'cannot restore' };
const AUTHORS = {
  thread: '',
  command: ': a command changed it',
  others: ': this takes back someone else’s work',
};

function linesOf(report: FilesReport, labels: typeof DONE, preview?: RewindPreview): string[] {
  const authors = new Map(preview?.changes.map(({ path, by }) => [path, AUTHORS[by]]));
  const line = (label: string, text: string) => `${label.padEnd(13)} ${text}`;
  const changed = (list: 'restored' | 'removed') =>
    report[list].map((path) => line(labels[list], path + (authors.get(path) ?? '')));
  const left = (list: 'kept' | 'not_restored') =>
    report[list].map(({ path, reason }) => line(labels[list], `${path}: ${reason}`));
  return [...left('kept'), ...changed('restored'), ...changed('removed'), ...left('not_restored')];
}
