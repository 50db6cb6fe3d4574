// Checks that each store has all that its threads need.
import { messageOf } from '../../../shared/errors.ts';
import type { Projects } from './projects.ts';
import { neededObjects } from './reclaim.ts';
import type { CheckpointStore } from './snapshots/store.ts';
import { verifyObjects } from './snapshots/verify.ts';

export interface StoreReport {
  path: string;
  problem: string | null;
}

export async function verifyStores(projects: Projects): Promise<StoreReport[]> {
  const reports = [];
  for (const store of projects.stores()) {
    // If the lock cannot be made the home is read-only, so it is safe to read without one.
    const problem = await projects.locked(store, () => problemOf(store)).catch(() => problemOf(store));
    reports.push({ path: store.folder, problem });
  }
  return reports;
}

async function problemOf(store: CheckpointStore): Promise<string | null> {
  try {
    await verifyObjects(store, neededObjects(store));
    return null;
  } catch (error) {
    return messageOf(error);
  }
}
