import { once } from 'node:events';
import pidtree from 'pidtree';
import { pause, type Clock } from '../../../shared/clock.ts';
import { startProgram, type RunningProgram } from './start-program.ts';
import { systemProgram } from './system-program.ts';

const POLL_MS = 50;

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

/** As Ctrl+C does, so that each program of the group can tidy up. What is left after `ms` is killed. */
export function interruptTree(child: RunningProgram, clock: Clock, ms: number): Promise<void> {
  const signalGroup = (signal: 'SIGINT' | 0) => {
    try {
      return child.pid !== undefined && process.kill(-child.pid, signal);
    } catch {
      // None of it is left, or this is Windows, which has no groups.
      return false;
    }
  };
  return killTree(child, async () => {
    signalGroup('SIGINT');
    for (let waited = 0; waited < ms && signalGroup(0); waited += POLL_MS) await pause(clock, POLL_MS);
  });
}
