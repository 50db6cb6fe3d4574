// A program that Clew talks to over its standard streams: an external agent, or an MCP server.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import spawn from 'cross-spawn';
import stripAnsi from 'strip-ansi';
import which from 'which';
import { pause, type Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import { hideSecrets, type Program } from '../../store/settings/program-settings.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { killTree } from './process-tree.ts';

/** How long it has to save its state and leave, once its input is closed. */
const LEAVING_MS = 800;
/** After it exits, something that it started may hold its pipes open. */
const LAST_OUTPUT_MS = 150;
const KEPT_CHARACTERS = 16_000;
const SHOWN_CHARACTERS = 2000;

/**
 * Should Clew die, descriptor 3 closes. The watcher then freezes the program, so that its descendants
 * can still be traced, and kills them and its own group. It is forked twice so as not to be one of them.
 */
const WATCHED = `
end() { for child in $(pgrep -P "$1"); do end "$child"; done; kill -9 "-$1" "$1"; }
( (read _ <&3; kill -STOP $$; end $$) & ) >/dev/null 2>&1 </dev/null
exec "$0" "$@" 3<&-`;

/** The full path of a program that is named, or given by a path from `folder`. */
export async function findProgram(
  command: string,
  env: Environment,
  folder = homedir(),
): Promise<string | null> {
  const wanted = /[\\/]/.test(command) ? resolve(folder, command.replace(/^~(?=[\\/])/, homedir)) : command;
  const found = await which(wanted, { path: env.PATH ?? env.Path, nothrow: true });
  return found && resolve(found);
}

export async function requireProgram(command: string, env: Environment, folder?: string): Promise<string> {
  const path = await findProgram(command, env, folder);
  if (path !== null) return path;
  const fault = /[\\/]/.test(command) ? 'is not a program that can be run' : 'was not found on PATH';
  throw new ClewError('not_found', `${command} ${fault}.`);
}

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
  readonly #child: ChildProcess;
  readonly #clock: Clock;
  readonly #secrets: string[];
  readonly #exited = new AbortController();
  #errors = '';
  #killing: Promise<void> | undefined;

  static async start({ command, args, env, folder, secrets }: Launch, clock: Clock): Promise<PipedProgram> {
    const path = await requireProgram(command, env, folder);
    // On Windows, Node puts its children in a job that ends with it.
    const child =
      process.platform === 'win32'
        ? spawn(path, args, { cwd: folder, env, windowsHide: true })
        : spawn('/bin/sh', ['-c', WATCHED, path, ...args], {
            cwd: folder,
            env,
            stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
            detached: true,
          });
    await once(child, 'spawn').catch(() => {
      throw new ClewError('unavailable', `${command} could not be started in ${folder}.`);
    });
    return new PipedProgram(child, clock, secrets);
  }

  private constructor(child: ChildProcess, clock: Clock, secrets: string[]) {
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
    child.stdio[3]?.destroy();
    await pause(this.#clock, LAST_OUTPUT_MS, closed.signal);
    for (const pipe of child.stdio) pipe?.destroy();
  }
}
