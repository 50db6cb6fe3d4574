// An agent that checks out another branch in its worktree makes all that sets that branch apart look like its own work.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../disk/fs-errors.ts';
import { foldersOf, type WorktreeRecord } from './record.ts';
import { entryOf } from './registration.ts';

/** A line of a reflog: the old commit, the new one, who and when, a tab, and what was done. */
const STEP = /^\w+ (?<commit>\w+) [^\t\n]*(?:\tcheckout: moving from \S+ to (?<target>\S+))?/gm;

/**
 * What it last checked out, if that took it away from the commits that it began at and made.
 * The reflog is read as a file, since that of a removed worktree is in no repository.
 */
export function switchedTo(record: WorktreeRecord): string | undefined {
  const entry = entryOf(record, record.path) ?? foldersOf(record).keptGit;
  const reflog = unlessMissing(() => readFileSync(join(entry, 'logs', 'HEAD'), 'utf8')) ?? '';
  const own = new Set<string | undefined>();
  let away: string | undefined;
  for (const { groups: { commit, target } = {} } of reflog.matchAll(STEP)) {
    if (target !== undefined) away = own.has(commit) ? undefined : target;
    if (away === undefined) own.add(commit);
  }
  return away;
}
