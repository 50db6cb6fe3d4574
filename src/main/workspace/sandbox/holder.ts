// A bubblewrap process that keeps namespaces open for others to enter. It ends with its input, and so with Clew.
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { Invocation } from '../processes/confinement.ts';
import { outputsOf, startProgram, type RunningProgram } from '../processes/start-program.ts';

const START_MS = 60_000;
const Info = z.object({ 'child-pid': z.int() });

/** Must be among bubblewrap's arguments. */
export const REPORT_PID = ['--info-fd', '3'];

export class Holder {
  readonly pid: number;
  readonly program: RunningProgram;
  readonly #exited: Promise<unknown>;

  /** The program writes to its output once it is ready. */
  static async start(
    { program, args, cwd, env }: Invocation,
    clock: Clock,
    channel: 'ipc' | 'ignore',
  ): Promise<Holder> {
    const child = startProgram(program, args, { cwd, env, stdio: ['pipe', 'pipe', 'pipe', 'pipe', channel] });
    await once(child, 'spawn');
    const { stdout, stderr } = outputsOf(child);
    const [, , , report] = child.stdio;
    const exited = new Promise((resolve) => child.once('exit', resolve));
    const [info, complaint] = [report instanceof Readable ? text(report) : '', text(stderr)];
    using _limit = {
      [Symbol.dispose]: clock.after(START_MS, () => process.kill(-Number(child.pid), 'SIGKILL')),
    };
    if (await Promise.race([once(stdout, 'data'), exited.then(() => null)]))
      return new Holder(child, Info.parse(JSON.parse(await info))['child-pid'], exited);
    const [reason] = (await complaint).trim().split('\n');
    throw new ClewError('unavailable', reason || 'bubblewrap ended without a word.');
  }

  private constructor(program: RunningProgram, pid: number, exited: Promise<unknown>) {
    this.program = program;
    this.pid = pid;
    this.#exited = exited;
  }

  get isAlive(): boolean {
    return this.program.exitCode === null && this.program.signalCode === null;
  }

  /** The arguments with which `nsenter` joins these of its namespaces, as the root of its user namespace. */
  entry(...namespaces: ('net' | 'mount' | 'pid' | 'ipc')[]): string[] {
    const flags = namespaces.map((name) => `--${name}`);
    return [`--target=${this.pid}`, '--user', '--preserve-credentials', ...flags, '--'];
  }

  async close(): Promise<void> {
    this.program.stdin?.destroy();
    await this.#exited;
  }
}
