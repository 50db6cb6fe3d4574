// A program that Clew talks to over its standard streams: an external agent, or an MCP server.
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import stripAnsi from 'strip-ansi';
import { pause, type Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import { hideSecrets, type Program } from '../../store/settings/program-settings.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { requireProgram } from './find-program.ts';
import { killTree } from './kill-tree.ts';
import { startProgram, watchdog, type RunningProgram } from './start-program.ts';

/** How long it has to save its state and leave, once its input is closed. */
const LEAVING_MS = 800;
/** After it exits, something that it started may hold its pipes open. */
const LAST_OUTPUT_MS = 150;
const KEPT_CHARACTERS = 16_000;
const SHOWN_CHARACTERS = 2000;

export interface Launch extends Omit<Program, 'env'> {
  /** All of its environment. */
  env: Environment;
  folder: string;
  /** Kept out of whatever is quoted from it. */
  secrets: string[];
}

export class PipedProgram {
  readonly input: Writable;
  readonly output: Readable;
  /** Resolves once it has exited, its last output is read and nothing of it is left. */
  readonly gone: Promise<void>;
  readonly #child: RunningProgram;
  readonly #clock: Clock;
  readonly #secrets: string[];
  readonly #exited = new AbortController();
  #errors = '';
  #killing: Promise<void> | undefined;

  static async start({ command, args, env, folder, secrets }: Launch, clock: Clock): Promise<PipedProgram> {
    const path = await requireProgram(command, env, folder);
    const child = startProgram(path, args, { cwd: folder, env: { ...env, ...watchdog?.markUntilTheEnd() } });
    await once(child, 'spawn').catch(() => {
      throw new ClewError('unavailable', `${command} could not be started in ${folder}.`);
    });
    return new PipedProgram(child, clock, secrets);
  }

  private constructor(child: RunningProgram, clock: Clock, secrets: string[]) {
    if (!child.stdin || !child.stdout) throw new Error('The program was started without pipes.');
    this.#child = child;
    this.#clock = clock;
    this.#secrets = secrets;
    this.input = child.stdin;
    this.output = child.stdout;
    // A broken pipe is told by the exit that follows it.
    for (const pipe of child.stdio) pipe?.on('error', () => undefined);
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#errors = (this.#errors + text).slice(-KEPT_CHARACTERS);
    });
    this.gone = this.#clearUpAfterExit();
  }

  /** How it ended, as the end of a sentence. */
  get ending(): string {
    const { exitCode, signalCode } = this.#child;
    return exitCode === null ? `was ended by ${signalCode ?? 'a signal'}` : `exited with code ${exitCode}`;
  }

  /** The message, and under it the end of the program's stderr. */
  explain(message: string): string {
    const errors = hideSecrets(stripAnsi(this.#errors), this.#secrets).trim().slice(-SHOWN_CHARACTERS);
    return [hideSecrets(message, this.#secrets), errors].filter(Boolean).join('\n\n').toWellFormed();
  }

  /** Closes its input, which asks it to leave, and then kills whatever is left. */
  async stop(): Promise<void> {
    this.#killing ??= killTree(this.#child, () => {
      this.input.end();
      return pause(this.#clock, LEAVING_MS, this.#exited.signal);
    });
    await this.gone;
  }

  async #clearUpAfterExit(): Promise<void> {
    const child = this.#child;
    const closed = new AbortController();
    child.once('close', () => closed.abort());
    await new Promise((exited) => child.once('exit', exited));
    this.#exited.abort();
    await (this.#killing ??= killTree(child));
    await pause(this.#clock, LAST_OUTPUT_MS, closed.signal);
    for (const pipe of child.stdio) pipe?.destroy();
  }
}
