import { once } from 'node:events';
import pidtree from 'pidtree';
import { startProgram, type RunningProgram } from './start-program.ts';
import { systemProgram } from './system-program.ts';

/**
 * Kills a program and all that it has started.
 * `askFirst` lets it leave by itself; what it had started by then goes all the same.
 */
export async function killTree(child: RunningProgram, askFirst?: () => Promise<void>): Promise<void> {
  const { pid } = child;
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    await askFirst?.();
    // Windows gives an ended process's id to another at once.
    if (child.exitCode !== null) return;
    const args = ['/pid', String(pid), '/t', '/f'];
    await once(startProgram(systemProgram('taskkill.exe'), args, { stdio: 'ignore' }), 'exit');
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
