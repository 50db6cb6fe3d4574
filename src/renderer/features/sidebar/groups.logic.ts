import type { Outline, ThreadGroup } from '../../../shared/outline.ts';
import type { Thread } from '../../../shared/thread.ts';
import { folderName } from '../../ui/format.logic.ts';

export const threadsOf = (groups: ThreadGroup[]): Thread[] => groups.flatMap(({ threads }) => threads);

/** The rows of `layout` where they are, each saying what `latest` says of it. */
export function withRowsOf(layout: Outline, latest: Outline): Outline {
  const fresh = new Map(threadsOf(latest.groups).map((thread) => [thread.id, thread]));
  const groups = layout.groups.map((group) => ({
    ...group,
    threads: group.threads.map((thread) => fresh.get(thread.id) ?? thread),
  }));
  return { ...layout, groups };
}

const parentsOf = (path: string) => path.split(/[\\/]/).filter(Boolean).reverse().slice(1);

/** The nearest folders above a project that tell it from the others of its name; empty if there are none. */
export function distinguishingPath(project: string, projects: string[]): string {
  const own = parentsOf(project);
  const depths = projects
    .filter((other) => other !== project && folderName(other) === folderName(project))
    .map(parentsOf)
    .map((other) => own.findIndex((name, depth) => name !== other[depth]) + 1 || own.length);
  return own
    .slice(0, Math.max(0, ...depths))
    .reverse()
    .join('/');
}

/** The thread one row down or up from the current one, round the ends and past folded groups. */
export function neighbourOf(
  groups: ThreadGroup[],
  folded: string[],
  current: string | null,
  direction: 1 | -1,
): string | undefined {
  const ids = groups.flatMap(({ key, threads }) =>
    threads.map(({ id }) => id).filter((id) => id === current || !folded.includes(key)),
  );
  const index = ids.findIndex((id) => id === current);
  const next = index === -1 ? ids.at(direction === 1 ? 0 : -1) : ids.at((index + direction) % ids.length);
  return next === current ? undefined : next;
}
