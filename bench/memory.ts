import { readFileSync } from 'node:fs';
import pidtree from 'pidtree';

/** The proportional set size of a process and all it started. Linux only. */
export async function megabytesOf(root: number): Promise<number> {
  const sizes = (await pidtree(root, { root: true })).map((pid) =>
    Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0),
  );
  return sizes.reduce((sum, size) => sum + size) / 1024;
}
