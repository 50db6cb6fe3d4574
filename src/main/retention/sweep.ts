// Applies the periods, removes expired memory and unused blobs, and packs checkpoints.
import { addAbortListener } from 'node:events';
import { join } from 'node:path';
import { ClewError, messageOf } from '../../shared/errors.ts';
import { DAY_MS } from '../../shared/limits.ts';
import type { OldThread, Period, PeriodPreview, SweepCounts, SweepReport } from '../../shared/retention.ts';
import { threadsOwingErasure } from '../conversation/owed-erasures.ts';
import { settleErasures } from '../conversation/excerpts.ts';
import type { AllStores, Stores } from '../conversation/stores.ts';
import { tryLock } from '../disk/lock.ts';
import { sweepBlobs } from './blob-sweep.ts';
import { Unreadable } from './blob-uses.ts';
import { removeOldEventLogs } from './old-event-logs.ts';
import { listOldThreads, removeOldThreads } from './old-threads.ts';
import { readPeriods, type PeriodSources } from './periods.ts';

type Remover = (stores: AllStores, before: number, dryRun: boolean) => Promise<number>;

const REMOVERS: Record<Exclude<Period, 'threads'>, Remover> = {
  event_logs: removeOldEventLogs,
  receipts: ({ receipts }, before, dryRun) => receipts.removeOlder(before, dryRun),
  suggestions: ({ suggestions }, before, dryRun) => suggestions.removeOlder(before, dryRun),
  memory_proposals: ({ memory }, before, dryRun) =>
    memory.removeProposals(({ created_at }) => Date.parse(created_at) <= before, { dryRun }),
};

const daysAgo = ({ clock }: Stores<'clock'>, days: number) => clock.now().getTime() - days * DAY_MS;

/** What a period would remove now. */
export async function previewPeriod(stores: AllStores, period: Period, days: number): Promise<PeriodPreview> {
  const before = daysAgo(stores, days);
  if (period !== 'threads') return { count: await REMOVERS[period](stores, before, true), threads: [] };
  const threads = await listOldThreads(stores, before);
  return { count: threads.length, threads };
}

/** A sweep goes through every store. */
export type Sweepable = AllStores & PeriodSources;

export interface SweepOptions {
  dryRun?: boolean;
  /** Leaves out the blob sweep, which has to read every log. */
  skipBlobs?: boolean;
  signal?: AbortSignal;
}

/** One part's failure does not stop the others; it is in the report. */
export async function sweep(
  home: Sweepable,
  { dryRun = false, skipBlobs, signal }: SweepOptions = {},
): Promise<SweepReport> {
  const periods = readPeriods(home);
  using alone = dryRun ? undefined : tryLock(join(home.locksFolder, 'sweep'));
  if (!dryRun && !alone) throw new ClewError('busy', 'Another Clew process is sweeping.');

  const counts: SweepCounts = {
    threads: 0,
    event_logs: 0,
    receipts: 0,
    suggestions: 0,
    memory_proposals: 0,
    memory_expired: 0,
    blobs: 0,
  };
  const problems: string[] = [];
  function report(error: unknown): void {
    problems.push(
      error instanceof Unreadable
        ? `No blob was removed, as this file cannot be read in full. ${error.message}`
        : messageOf(error),
    );
  }
  async function run(kind: keyof SweepCounts, remove: () => Promise<number>): Promise<void> {
    try {
      if (!signal?.aborted) counts[kind] = await remove();
    } catch (error) {
      if (error !== signal?.reason) report(error);
    }
  }
  let old_threads: OldThread[] | undefined = dryRun ? [] : undefined;
  async function sweepThreads(before: number): Promise<number> {
    if (dryRun) return (old_threads = await listOldThreads(home, before, signal)).length;
    const { threads, blobs } = await removeOldThreads(home, before, signal, report);
    counts.blobs = blobs;
    return threads;
  }
  for (const [period, days] of periods) {
    const before = daysAgo(home, days);
    await run(period, () =>
      period === 'threads' ? sweepThreads(before) : REMOVERS[period](home, before, dryRun),
    );
  }
  await run('memory_expired', () => home.memory.removeExpired(dryRun));
  if (!dryRun) for (const id of threadsOwingErasure(home)) await settleErasures(home, id).catch(report);
  if (!skipBlobs) await run('blobs', async () => counts.blobs + (await sweepBlobs(home, dryRun, signal)));
  if (!dryRun && !signal?.aborted) await home.worktrees.sweep().catch(report);
  if (!dryRun && !signal?.aborted) problems.push(...(await sweepCheckpoints(home, signal)));

  if (!dryRun && Object.values(counts).some((count) => count > 0))
    await home.journal.record({ type: 'retention.sweep', ...counts });
  return { counts, problems, old_threads };
}

async function sweepCheckpoints(
  { checkpoints }: Stores<'checkpoints'>,
  signal?: AbortSignal,
): Promise<string[]> {
  using _onStop = signal && addAbortListener(signal, () => void checkpoints.stopUpkeep());
  return await checkpoints.sweep().catch((error: unknown) => [messageOf(error)]);
}
