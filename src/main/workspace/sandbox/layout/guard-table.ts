// A layout's guards, as a table for `mount`.
import { join } from 'node:path';
import { foldersAbove, lstatAt, toPath, toText, type Path } from '../../git/paths.ts';
import { hides, mountAt, type Guard, type Layout } from './layout.ts';

export const SETUP_FOLDER = '/run/clew/setup';
export const EMPTY_FOLDER = '/run/clew/empty';
export const PINS_FOLDER = '/run/clew/pins';

const READ_ONLY = 'rbind,ro,nosuid,nodev';

const escape = (path: Path) =>
  path.replace(/[^\w/.,=-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);

/** One row of an fstab. */
export const mountRow = (source: Path, target: Path, options: string, type = 'none'): string =>
  `${escape(source)} ${escape(target)} ${type} ${escape(options)}\n`;

/** `setup` is the folder that the view has as `SETUP_FOLDER`. */
export async function guardTable({ mounts, guards }: Layout, setup: string): Promise<string> {
  const hidden = new Set(guards.flatMap(({ kind, path }) => (kind === 'hidden' ? path : [])));
  const inSight = ({ path }: Guard) =>
    !hides(mountAt(mounts, toText(path))) && foldersAbove([path]).isDisjointFrom(hidden);
  // What is hidden goes last, so that no other guard covers it.
  const ordered = guards
    .filter(inSight)
    .sort((a, b) => Number(a.kind === 'hidden') - Number(b.kind === 'hidden'));

  const rows = pinRows({ mounts, guards: ordered });
  for (const [index, guard] of ordered.entries()) {
    const stats = lstatAt('', guard.path.slice(1));
    // A link cannot be mounted over. What it leads to has a guard of its own if it needs one.
    if (!stats || stats.isSymbolicLink()) continue;
    let source = guard.path;
    if (guard.kind === 'replaced') {
      await guard.write(join(setup, String(index)));
      source = `${SETUP_FOLDER}/${index}`;
    } else if (stats.isDirectory()) source = guard.kind === 'hidden' ? EMPTY_FOLDER : source;
    // Being read-only does not stop a socket or a pipe from being used.
    else if (guard.kind === 'hidden' || !stats.isFile()) source = '/dev/null';
    rows.push(mountRow(source, guard.path, READ_ONLY));
  }
  return rows.join('');
}

/**
 * A guarded file could be carried off by renaming a folder above it. A folder that is mounted over cannot be renamed,
 * even if that is done in a second mount of the project. Done in the first, it would stop files from moving in and out.
 */
function pinRows({ mounts, guards }: Layout): string[] {
  const concealed = mounts.filter(hides).map(({ path }) => toPath(path));
  const above = [...foldersAbove([...guards.map(({ path }) => path), ...concealed])].sort().reverse();
  return mounts.flatMap(({ kind, path }) => {
    const root = toPath(path);
    const pinned = above.filter((folder) => kind === 'writable' && folder.startsWith(`${root}/`));
    const rows = pinned
      .filter(
        (folder) =>
          lstatAt('', folder.slice(1))?.isDirectory() && mountAt(mounts, toText(folder))?.path === path,
      )
      .map((folder) => mountRow(EMPTY_FOLDER, PINS_FOLDER + folder.slice(root.length), 'bind'));
    if (rows.length === 0) return [];
    return [mountRow(root, PINS_FOLDER, 'rbind'), ...rows, mountRow(EMPTY_FOLDER, PINS_FOLDER, READ_ONLY)];
  });
}
