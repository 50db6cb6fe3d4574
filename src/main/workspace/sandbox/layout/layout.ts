// What a command sees of the machine's files. All is read-only but for what a layout says.
import { statIfReachable } from '../../../disk/folders.ts';
import { realPath } from '../../../disk/real-path.ts';
import { identityOf, toPath, type Path } from '../../git/paths.ts';

/** The broad shape. The deepest mount above a path decides. */
export type Mount =
  | { kind: 'shown' | 'writable'; path: string; identity: string }
  /** Hidden, but for the mounts below it. */
  | { kind: 'emptied' | 'blocked'; path: string }
  /** Likewise, with only harmless devices in it. */
  | { kind: 'devices'; path: string }
  /** A folder of the thread's own stands in for it. */
  | { kind: 'private'; path: string; source: string }
  | { kind: 'link'; path: string; target: string };

/**
 * An exception to the mounts, of which there may be thousands. Its path is absolute, and in bytes. It holds for one
 * file and not for its name, so `identity` must change when the file is replaced.
 */
export type Guard = { path: Path; identity: string } & (
  | { kind: 'read_only' | 'hidden' }
  /** `write` makes the copy that is seen in its place. */
  | { kind: 'replaced'; write: (copy: string) => Promise<void> }
);

export interface Layout {
  mounts: Mount[];
  guards: Guard[];
}

/** Nothing if the path does not exist. A link stays a link, or its target would be seen past that target's guards. */
export function expose(kind: 'shown' | 'writable', path: string): Mount[] {
  const stats = statIfReachable(path);
  if (!stats) return [];
  const real = realPath(path);
  const mount = { kind, path: real, identity: identityOf(stats) };
  return real === path ? [mount] : [mount, { kind: 'link', path, target: real }];
}

export function conceal(path: string): Mount[] {
  const stats = statIfReachable(path);
  return stats ? [{ kind: stats.isDirectory() ? 'emptied' : 'blocked', path: realPath(path) }] : [];
}

export function guard(kind: 'read_only' | 'hidden', path: string): Guard[] {
  const stats = statIfReachable(path);
  return stats ? [{ kind, path: toPath(realPath(path)), identity: identityOf(stats) }] : [];
}

export const mountAt = (mounts: Mount[], path: string): Mount | undefined =>
  mounts.findLast((mount) => path === mount.path || path.startsWith(`${mount.path}/`));

/** Whether the machine's own file is out of sight under this mount. */
export const hides = (mount: Mount | undefined): boolean => mount !== undefined && !('identity' in mount);

/** Of two mounts at one path, the earlier kind stands. */
const PRECEDENCE = ['devices', 'private', 'emptied', 'blocked', 'writable', 'shown', 'link'];

/** Puts the mounts in the order to make them in, without those that would change nothing. */
export function arrange(wanted: Mount[]): Mount[] {
  const rank = ({ kind }: Mount) => PRECEDENCE.indexOf(kind);
  const mounts: Mount[] = [];
  for (const mount of wanted.toSorted((a, b) => a.path.length - b.path.length || rank(a) - rank(b))) {
    const around = mountAt(mounts, mount.path);
    if (mount.path === '/' || around?.path === mount.path || around?.kind === 'link') continue;
    const isNeeded =
      mount.kind === 'link' ? around?.kind === 'emptied' : mount.kind !== 'shown' || hides(around);
    if (isNeeded) mounts.push(mount);
  }
  return mounts;
}
