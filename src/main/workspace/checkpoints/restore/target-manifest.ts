// The folders and nested repositories that a restore leads to.
import { foldersAbove, type Path } from '../../git/paths.ts';
import type { OwnWork, Transition } from '../ownership/own-work.ts';
import type { Manifest } from '../snapshots/manifest.ts';
import type { Comparison } from './compare.ts';
import { isMoving, type Decision } from './decide.ts';

const NEW_FOLDER_MODE = 0o755;

/** Exact, they are the checkpoint's. Otherwise they are today's, with the thread's own changes taken back. */
export function targetManifest(
  { now, target }: Comparison,
  work: OwnWork,
  decisions: Decision[],
  exact: boolean,
): Manifest {
  const moving = decisions.filter(isMoving);
  const aboveMoving = foldersAbove(moving.map(({ path }) => path));
  const whole = exact && !target.manifest.partial && !now.manifest.partial;
  const folders = whole
    ? new Map(target.manifest.folders)
    : takeBack(
        now.manifest.folders,
        work.folders.filter(({ certain, path }) => certain || aboveMoving.has(path)),
      );
  // A restore's record does not say which repository it moved, but the snapshot does.
  const identified = (moved: Transition<string>) =>
    moved.from === '' ? { ...moved, from: target.manifest.repositories.get(moved.path) ?? '' } : moved;
  // One that someone has made anew in the same place is theirs.
  const latest = new Map(work.repositories.map(({ path, to }) => [path, to]));
  const isOwn = ({ path, certain }: Transition<string>) =>
    certain && ['', now.manifest.repositories.get(path) ?? null].includes(latest.get(path) ?? null);
  const repositories = whole
    ? target.manifest.repositories
    : takeBack(now.manifest.repositories, work.repositories.filter(isOwn).map(identified));

  const written = moving.filter(({ to }) => to).map(({ path }) => path);
  for (const path of foldersAbove([...folders.keys(), ...written]).difference(folders))
    folders.set(path, now.manifest.folders.get(path) ?? target.manifest.folders.get(path) ?? NEW_FOLDER_MODE);
  return { ...target.manifest, folders, repositories };
}

/** What the thread made goes, what it removed returns, and what it altered goes back unless it has been altered again. */
function takeBack<Value>(now: Map<Path, Value>, transitions: Transition<Value>[]): Map<Path, Value> {
  const state = new Map(now);
  for (const { path, from, to } of transitions.toReversed()) {
    if (from === null) state.delete(path);
    else if ((state.get(path) ?? null) === to) state.set(path, from);
  }
  return state;
}
