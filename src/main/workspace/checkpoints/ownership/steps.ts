// Records a step's beginning and end. All of it needs the store's lock.
import { existsSync } from 'node:fs';
import { covers, foldersAbove, lstatAt, pathWithin, type Path } from '../../git/paths.ts';
import { allSettledOrThrow } from '../../../../shared/all-settled.ts';
import { sameEntry } from '../snapshots/changes.ts';
import { leavesOut } from '../snapshots/manifest.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { Ledger, type NewRecord } from './ledger.ts';
import {
  diedAt,
  readRunning,
  removeFinished,
  removeRunning,
  saveRunning,
  type RunningStep,
  type RunningThread,
} from './running.ts';
import { changedAt, closeSpans, needsSnapshots, pathsOf, type Boundary } from './spans.ts';

/** One action that may change files. */
export interface Step extends Pick<
  RunningStep,
  'id' | 'began' | 'command' | 'external' | 'idle' | 'background'
> {
  /** The files that it names, by full path. */
  paths: string[];
}

export const isChanging = ({ steps }: RunningThread): boolean => steps.some(({ idle }) => !idle);

/** Who takes a step, and where it is recorded. */
type Taker = Pick<RunningThread, 'thread' | 'page'> & Pick<RunningStep, 'runner'>;

/** The threads at work, after ending the steps of any process that has died. */
export async function threadsAtWork(tree: ProjectTree): Promise<RunningThread[]> {
  const running = readRunning(tree.store);
  const dead = running.flatMap((thread) =>
    [...Map.groupBy(thread.steps, ({ runner }) => runner)].flatMap(([runner, steps]) => {
      const at = diedAt(tree.store, thread.thread, runner);
      return at === undefined ? [] : { thread, steps, at };
    }),
  );
  if (dead.length === 0) return running;
  // Anyone may have changed files since the crash, so only their times can tell, as for an external agent.
  for (const step of dead.flatMap(({ steps }) => steps)) step.external ||= step.command;
  const died = new Map(dead.flatMap(({ steps, at }) => steps.map((step) => [step, at])));
  const now = await closeSpans(tree, running, { died });
  for (const { thread, steps, at } of dead)
    await finish(tree, thread, steps, { now, ended: at, crashed: true });
  return readRunning(tree.store);
}

/** Records what has changed so far beside background programs. No step may come to do that for hours. */
export async function catchUp(tree: ProjectTree): Promise<void> {
  const running = await threadsAtWork(tree);
  removeFinished(tree.store);
  if (running.some(({ steps }) => steps.some(({ background }) => background)))
    await closeSpans(tree, running);
}

/** An external agent's step is begun again as more is learnt of it. */
export async function beginStep(
  tree: ProjectTree,
  running: RunningThread[],
  { thread, page, runner }: Taker,
  step: Step,
): Promise<void> {
  const now = await closeSpans(tree, running, { wanted: needsSnapshots(step) });
  const own = running.find((other) => other.thread === thread) ?? { thread, page, since: null, steps: [] };
  const earlier = own.steps.find(({ id }) => id === step.id);
  const excluded = tree.excluded();
  const paths = step.paths
    .flatMap((path) => pathWithin(tree.root, path) ?? [])
    .filter(
      (path) => path !== '' && !covers(excluded, path) && !(earlier && pathsOf(earlier).includes(path)),
    );
  const entries = await tree.storeFiles(paths);
  const begun: RunningStep = {
    id: step.id,
    runner,
    began: step.began,
    command: step.command,
    external: step.external,
    idle: step.idle,
    background: step.background,
    files: [...(earlier?.files ?? []), ...paths.map((path) => ({ path, from: entries.get(path) }))],
    missing_folders: [
      ...(earlier?.missing_folders ?? []),
      ...[...foldersAbove(paths)].filter((folder) => !lstatAt(tree.root, folder)),
    ],
  };
  await allSettledOrThrow([
    Ledger.of(tree.store, thread).append(
      page,
      earlier ? [] : [{ type: 'step', id: step.id, snapshot: now?.commit ?? null }],
    ),
    saveRunning(tree.store, {
      ...own,
      page,
      since: now ? { snapshot: now.commit, at: now.at } : own.since,
      steps: [...own.steps.filter((other) => other !== earlier), begun],
    }),
  ]);
}

/**
 * A step of a thread whose checkpoints are in another store, such as a nested repository's. Nothing is recorded for it
 * here, but no thread of this store is then taken to have changed its paths.
 */
export async function beginVisit(
  tree: ProjectTree,
  running: RunningThread[],
  { thread, page, runner }: Taker,
  { id, began, paths }: Step,
): Promise<void> {
  await closeSpans(tree, running);
  const own = running.find((other) => other.thread === thread)?.steps ?? [];
  const files = paths.flatMap((path) => pathWithin(tree.root, path) || []).map((path) => ({ path }));
  const visit = {
    id,
    runner,
    began,
    command: false,
    external: false,
    idle: true,
    files,
    missing_folders: [],
  };
  await saveRunning(tree.store, { thread, page, since: null, steps: [...own, visit] });
}

/** Resolves to the thread's steps that are still running. */
export async function endStep(
  tree: ProjectTree,
  thread: string,
  id: string,
  ended: number,
): Promise<RunningStep[]> {
  const running = await threadsAtWork(tree);
  const own = running.find((other) => other.thread === thread);
  if (!own) return [];
  const now = await closeSpans(tree, running, { ending: own, ended: { step: id, at: ended } });
  const steps = own.steps.filter((step) => step.id === id);
  await finish(tree, own, steps, { now, ended, crashed: false });
  return own.steps;
}

interface Ending {
  now: Boundary | undefined;
  ended: number;
  crashed: boolean;
}

async function finish(
  tree: ProjectTree,
  own: RunningThread,
  steps: RunningStep[],
  ending: Ending,
): Promise<void> {
  const { ended, crashed } = ending;
  const records: NewRecord[] = [];
  for (const step of steps) {
    const { id, began, command, external } = step;
    if (external && !step.background)
      records.push({ type: 'timing', step: id, began, ended, crashed, command, paths: pathsOf(step) });
    records.push(...(await editOf(tree, step, ending)));
  }
  const ledger = Ledger.of(tree.store, own.thread);
  await ledger.append(own.page, records);
  own.steps = own.steps.filter((step) => !steps.includes(step));
  // A visitor leaves nothing behind, since Delete looks only where a thread has a ledger.
  if (own.steps.length === 0 && !existsSync(ledger.folder)) removeRunning(tree.store, own.thread);
  else await saveRunning(tree.store, own);
}

async function editOf(
  tree: ProjectTree,
  step: RunningStep,
  { now, ended, crashed }: Ending,
): Promise<NewRecord[]> {
  // An external agent may have written before its file was stored, so its spans count where they can.
  const isOurs = (path: Path) => !step.external || !now || leavesOut(now, path);
  const entries = await tree.storeFiles(pathsOf(step).filter(isOurs));
  const changes = step.files.flatMap(({ path, from }) => {
    const to = entries.get(path);
    return from === undefined || to === undefined || sameEntry(from, to) ? [] : { path, from, to };
  });
  if (changes.length === 0) return [];
  const certain = !crashed || changes.every(({ path }) => changedAt(tree.root, path) <= ended);
  return [{ type: 'edit', step: step.id, changes, new_folders: step.missing_folders, certain }];
}
