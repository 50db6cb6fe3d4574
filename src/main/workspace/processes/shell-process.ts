// One command's shell and all that it starts, from the spawn until nothing of it is left.
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { pause, type Clock } from '../../../shared/clock.ts';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import type { Environment } from '../../store/settings/providers.ts';
import type { Confined, Confinement, ConfinementHooks } from './confinement.ts';
import { Descendants } from './descendants.ts';
import { killTree } from './kill-tree.ts';
import { HAS_PROC, openFile } from './marks.ts';
import { portsOf } from './ports.ts';
import { exitPrefix, shellInvocation } from './shell.ts';
import { outputsOf, startProgram, type RunningProgram } from './start-program.ts';

/** For what is still in the pipes when the shell has gone. */
const LAST_OUTPUT_MS = 150;
/** How long a program has to leave by itself before it is killed. */
const LEAVING_MS = 2000;
const CODE_DIGITS = 3;

export interface ShellLaunch extends Pick<ConfinementHooks, 'onQuestion'> {
  command: string;
  folder: string;
  env: Environment;
  clock: Clock;
  sandbox?: Confinement;
}

export class ShellProcess {
  /** To the command's exit code, or null if it was killed, once its own output has been read. */
  readonly exited: Promise<number | null>;
  /** Once no process is left, and none can write. */
  readonly gone: Promise<void>;
  readonly confined: Confined | undefined;
  readonly #child: RunningProgram;
  readonly #descendants: Descendants;
  readonly #clock: Clock;
  readonly #output: PassThrough;
  readonly #exit = Promise.withResolvers<number | null>();
  readonly #closed = new AbortController();

  static async start({
    command,
    folder,
    env,
    clock,
    sandbox,
    onQuestion,
  }: ShellLaunch): Promise<ShellProcess> {
    const descendants = new Descendants(clock);
    const output = new PassThrough({ encoding: 'utf8' });
    const onNotice = (notice: string) => {
      if (!output.writableEnded) output.write(`[${notice}]\n`);
    };
    const invocation = shellInvocation(command, folder, env, descendants.mark);
    let confined: Confined | undefined;
    try {
      confined = await sandbox?.confine(invocation, { onQuestion, onNotice });
      const { program, args, cwd, env: variables } = confined ?? invocation;
      const child = startProgram(program, args, { cwd, env: variables, stdio: ['ignore', 'pipe', 'pipe'] });
      await once(child, 'spawn');
      if (child.pid !== undefined) descendants.beganWith(child.pid);
      return new ShellProcess({ child, descendants, clock, output, confined });
    } catch (error) {
      descendants.release();
      confined?.release();
      throw new ClewError(
        'command_failed',
        `The command could not be started in ${folder}: ${messageOf(error)}`,
      );
    }
  }

  private constructor(parts: {
    child: RunningProgram;
    descendants: Descendants;
    clock: Clock;
    output: PassThrough;
    confined: Confined | undefined;
  }) {
    const { child, clock, output } = parts;
    this.#child = child;
    this.#descendants = parts.descendants;
    this.#clock = clock;
    this.#output = output;
    this.confined = parts.confined;
    this.exited = this.#exit.promise;
    for (const pipe of Object.values(outputsOf(child))) pipe.pipe(output, { end: false });
    child.once('exit', (code) => {
      // The wrapper ends with 0 after it has told the command's code. Windows has no wrapper.
      if (code === 0 && process.platform !== 'win32') return;
      void pause(clock, LAST_OUTPUT_MS, this.#closed.signal).then(() => this.#exit.resolve(code));
    });
    this.gone = this.#untilGone();
  }

  /** Must be read to its end, which comes when nothing can write any more. */
  async *read(): AsyncGenerator<string> {
    const prefix = exitPrefix(this.#descendants.mark);
    const length = prefix.length + CODE_DIGITS;
    const chunks: AsyncIterable<string> = this.#output;
    let held = '';
    for await (const chunk of chunks) {
      let text = held + chunk;
      const at = text.indexOf(prefix);
      if (at !== -1 && at + length <= text.length) {
        yield text.slice(0, at);
        this.#exit.resolve(Number(text.slice(at + prefix.length, at + length)));
        text = text.slice(at + length);
      }
      // The exit code may be split between two chunks.
      const last = text.lastIndexOf('\0');
      const mayBegin = last !== -1 && prefix.startsWith(text.slice(last, last + prefix.length));
      held = mayBegin ? text.slice(last) : '';
      yield text.slice(0, text.length - held.length);
    }
    yield held;
    this.#exit.resolve(process.platform === 'win32' ? this.#child.exitCode : this.#child.exitCode || null);
  }

  async hasProcesses(): Promise<boolean> {
    return (await this.#descendants.list()).length > 0;
  }

  /** An editor such as vim, finding no input, takes its own output for the keyboard, and waits there for ever. */
  async waitsForKeys(): Promise<boolean> {
    const readsOwnOutput = (pid: number) => {
      const input = openFile(pid, 0);
      return input.startsWith('pipe:') && input === openFile(pid, 2);
    };
    return HAS_PROC && (await this.#descendants.list()).some(readsOwnOutput);
  }

  /** As the user reaches them. */
  async ports(): Promise<number[]> {
    const { confined } = this;
    const ports = await portsOf(await this.#descendants.list());
    if (!confined) return ports;
    return (await Promise.all(ports.map((port) => confined.hostPort(port)))).filter(
      (port) => port !== undefined,
    );
  }

  /** Lets it tidy up first. */
  async stop(): Promise<void> {
    await this.#descendants.terminate(LEAVING_MS);
    await pause(this.#clock, LAST_OUTPUT_MS, this.#closed.signal);
    await this.kill();
  }

  async kill(): Promise<void> {
    const child = this.#child;
    // The id of a process that has ended may be another's by now.
    if (child.exitCode === null && child.signalCode === null) await killTree(child);
    await this.#descendants.kill();
    await pause(this.#clock, LAST_OUTPUT_MS, this.#closed.signal);
    for (const pipe of child.stdio) pipe?.destroy();
  }

  async #untilGone(): Promise<void> {
    await new Promise((closed) => this.#child.once('close', closed));
    this.#closed.abort();
    this.#output.end();
    await this.#descendants.gone();
    this.confined?.release();
  }
}
