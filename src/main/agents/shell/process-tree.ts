import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import pidtree from 'pidtree';
import { systemProgram } from './system-program.ts';

/**
 * Kills a child that was started detached, and all that it has started.
 * `askFirst` lets it leave by itself; what it had started by then goes all the same.
 */
export async function killTree(child: ChildProcess, askFirst?: () => Promise<void>): Promise<void> {
  const { pid } = child;
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    await askFirst?.();
    // Windows gives an ended process's id to another at once.
    if (child.exitCode !== null) return;
    await once(
      spawn(systemProgram('taskkill.exe'), ['/pid', String(pid), '/t', '/f'], {
        stdio: 'ignore',
        windowsHide: true,
      }),
      'exit',
    );
    return;
  }
  // The group holds orphans; the tree holds descendants that have left the group.
  const descendants = await pidtree(pid).catch(() => []);
  await askFirst?.();
  for (const target of [pid, ...descendants].flatMap((member) => [-member, member])) {
    try {
      process.kill(target, 'SIGKILL');
    } catch {
      // Gone already, or not the leader of a group.
    }
  }
}
