import { readFile } from 'node:fs/promises';
import pidtree from 'pidtree';

/** A process that has ended since it was listed holds nothing. */
async function kilobytesOf(pid: number): Promise<number> {
  const rollup = await readFile(`/proc/${pid}/smaps_rollup`, 'utf8').catch(() => '');
  return Number(/^Pss: +(\d+)/m.exec(rollup)?.[1] ?? 0);
}

/** The proportional set size of a process and all it started. Linux only. */
export async function megabytesOf(root: number): Promise<number> {
  const sizes = await Promise.all((await pidtree(root, { root: true })).map(kilobytesOf));
  return sizes.reduce((sum, size) => sum + size) / 1024;
}
