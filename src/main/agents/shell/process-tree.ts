import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import pidtree from 'pidtree';

/** Kills a child that was started detached, and all that it has started. */
export async function killTree({ pid }: ChildProcess): Promise<void> {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    await once(
      spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true }),
      'exit',
    );
    return;
  }
  // The group holds orphans; the tree holds descendants that have left the group.
  const descendants = await pidtree(pid).catch(() => []);
  for (const target of [pid, ...descendants].flatMap((member) => [-member, member])) {
    try {
      process.kill(target, 'SIGKILL');
    } catch {
      // Gone already, or not the leader of a group.
    }
  }
}
