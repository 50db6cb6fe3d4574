// Every program that Clew starts is started here.
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import spawn from 'cross-spawn';
import { Watchdog } from './watchdog.ts';

export type RunningProgram = ChildProcess;

export interface ProgramOptions extends Pick<SpawnOptions, 'cwd' | 'env' | 'stdio' | 'signal'> {
  /** For the window, when the command line opens it. */
  outlivesClew?: true;
}

export const watchdog = process.platform === 'win32' ? undefined : new Watchdog();

/** The program leads a process group of its own, which is killed if Clew dies while it runs. */
export function startProgram(
  command: string,
  args: string[],
  { outlivesClew, ...options }: ProgramOptions,
): RunningProgram {
  if (outlivesClew) return spawn(command, args, { ...options, detached: true });
  if (!watchdog) return spawn(command, args, { ...options, windowsHide: true });
  watchdog.start();
  const program = spawn(command, args, { ...options, detached: true });
  const { pid } = program;
  if (pid !== undefined) {
    watchdog.watch(pid);
    program.once('exit', () => watchdog.release(pid));
  }
  return program;
}

/** For a program that was started with both outputs piped. */
export function outputsOf({ stdout, stderr }: RunningProgram) {
  if (!stdout || !stderr) throw new Error('The program was started without pipes.');
  return { stdout, stderr };
}
