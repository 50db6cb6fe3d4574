// A file's mode, as Clew keeps it: its permissions, or LINK. A git tree tells only LINK, executable or not.
import type { Stats } from 'node:fs';
import { permissionsOf } from '../../git/paths.ts';

export const LINK = 0o120000;

/** The permissions that a file has unless its manifest lists others. */
export const impliedMode = (usual: number, mode: number): number =>
  mode & 0o100 ? usual | ((usual & 0o444) >> 2) : usual;

/** The permissions that a manifest must list for a file, if any. */
export const unusualMode = (usual: number, mode: number): number | undefined =>
  mode === LINK || mode === impliedMode(usual, mode) ? undefined : mode;

export const modeOf = (stats: Stats): number => (stats.isSymbolicLink() ? LINK : permissionsOf(stats));

/** As a git tree spells it. */
export const treeModeOf = (mode: number): string =>
  mode === LINK ? '120000' : mode & 0o100 ? '100755' : '100644';
