// Whenever a step begins or ends, in any thread, the span of every thread at work ends too. So within one
// span the same steps were running throughout, and that says whose its changes are.
import { lstatAt, parentOf, type Path } from '../../git/paths.ts';
import { changesBetween, differingKeys } from '../snapshots/changes.ts';
import type { Snapshot } from '../snapshots/manifest.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { readSnapshots } from '../snapshots/snapshot.ts';
import { Ledger, type Page } from './ledger.ts';
import { saveRunning, type RunningStep, type RunningThread } from './running.ts';

export type Boundary = Snapshot & { commit: string; at: number };

/** What a file tool writes is known from its paths. Any other step needs snapshots around it. */
export const needsSnapshots = ({ command, external }: Pick<RunningStep, 'command' | 'external'>): boolean =>
  command || external;

export const pathsOf = (step: RunningStep): Path[] => step.files.map(({ path }) => path);

/** For a file that is gone, its folder tells the latest that it can have gone. */
export function changedAt(root: string, path: Path): number {
  const stats = lstatAt(root, path);
  return stats?.ctimeMs ?? (path === '' ? Date.now() : changedAt(root, parentOf(path)));
}

interface BoundaryOptions {
  /** Takes the snapshot even if no thread is within a span. */
  wanted?: boolean;
  /** Paths that a restore has written. */
  written?: Path[];
  /** A thread whose step is ending, and whose state the caller saves. */
  ending?: RunningThread;
  /** That step, and when it ended. The snapshot is taken beside whatever came next, and may be much later. */
  ended?: { step: string; at: number };
  /** When the process of each of these steps died. */
  died?: Map<RunningStep, number>;
}

/** Takes a snapshot if any thread is within a span, and starts their next spans from it. */
export async function closeSpans(
  tree: ProjectTree,
  running: RunningThread[],
  { wanted = false, written = [], ending, ended, died }: BoundaryOptions = {},
): Promise<Boundary | undefined> {
  const watching = running.filter(({ steps }) => steps.some(needsSnapshots));
  if (!wanted && watching.length === 0) return undefined;
  const at = Date.now();
  const now = { ...(await tree.snapshot()), at };
  for (const thread of watching) {
    const { steps } = thread;
    const ledger = Ledger.of(tree.store, thread.thread);
    const others = running.filter((other) => other !== thread).flatMap((other) => other.steps);
    const shared = others.some((step) => step.command);
    const programsOnly = steps.filter(needsSnapshots).every(({ background }) => background);
    // A program outlasts its attempt, so its span goes after whatever the thread has done since.
    const page = programsOnly ? ledger.pages().at(-1) : thread.page;
    const since = page && startOfSpan(ledger, thread.since, page);
    // What changes while another thread's command runs is that command's, whatever programs run beside it.
    if (since && since.snapshot !== now.commit && !(programsOnly && shared)) {
      const command = steps.find((step) => step.command && !step.external);
      const times = command ? undefined : await timesOf(tree, since.snapshot, now);
      const programsEnded = programsOnly
        ? Math.max(...steps.filter(needsSnapshots).map((step) => died?.get(step) ?? Infinity))
        : Infinity;
      await ledger.append(page, [
        {
          type: 'span',
          from: since.snapshot,
          to: now.commit,
          began: since.at,
          ended: Date.now(),
          step: command?.id ?? null,
          times,
          shared,
          late:
            ended && command?.id === ended.step
              ? await changedAfter(tree, since.snapshot, now, ended.at)
              : undefined,
          except: [
            ...written,
            ...(times ?? []).flatMap(([path, changed]) => (changed > programsEnded ? path : [])),
            ...[...others, ...steps.filter((step) => !needsSnapshots(step))].flatMap(pathsOf),
          ],
        },
      ]);
    }
    thread.since = { snapshot: now.commit, at };
    if (thread !== ending) await saveRunning(tree.store, thread);
  }
  return now;
}

/** A crash may have come after a span was recorded, and before the thread's state said so. It must not count twice. */
function startOfSpan(ledger: Ledger, since: RunningThread['since'], page: Page): RunningThread['since'] {
  if (!since) return null;
  const last = ledger.lastSpan(page);
  return last?.began === since.at ? { ...since, snapshot: last.to } : since;
}

/** `time` is in whole milliseconds, and file times are finer. */
async function changedAfter(
  tree: ProjectTree,
  commit: string,
  to: Snapshot,
  time: number,
): Promise<Path[] | undefined> {
  if (!tree.mayHaveChangedSince(time + 1)) return undefined;
  const { store, root } = tree;
  const changes = await changesBetween(store, (await readSnapshots(store, [commit]))(commit), to);
  return changes.flatMap(({ path, to: entry }) => (entry && changedAt(root, path) > time + 1 ? path : []));
}

async function timesOf(
  { store, root }: ProjectTree,
  commit: string,
  to: Snapshot,
): Promise<[Path, number][]> {
  const from = (await readSnapshots(store, [commit]))(commit);
  return [
    ...(await changesBetween(store, from, to)).map(({ path }) => path),
    ...differingKeys(from.manifest.folders, to.manifest.folders),
    ...differingKeys(from.manifest.repositories, to.manifest.repositories),
  ].map((path) => [path, changedAt(root, path)]);
}
