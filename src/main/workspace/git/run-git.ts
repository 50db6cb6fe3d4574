import { constants, setPriority } from 'node:os';
import { ClewError } from '../../../shared/errors.ts';
import { startProgram } from '../processes/start-program.ts';

export interface GitOptions {
  /** Bytes, one to a character. */
  input?: string;
  env?: Record<string, string>;
  /** The variables that `env` adds to, in place of Clew's own without git's. */
  inherit?: Record<string, string | undefined>;
  /** The exit codes that are an answer rather than a failure. */
  expect?: number[];
  /** A file descriptor that takes the output in place of the result. */
  output?: number;
  /** Git is stopped once it has written more bytes than this. */
  limit?: number;
  /** Stops git. The call then fails with the signal's reason, once git has ended. */
  signal?: AbortSignal;
}

/** Git on one directory. Resolves to its output. */
export type Git = (args: string[], options?: GitOptions) => Promise<Buffer>;

export class GitFailure extends ClewError {
  readonly exitCode: number | null;

  constructor(reason: string, exitCode: number | null) {
    super('command_failed', `Git failed: ${reason}`);
    this.exitCode = exitCode;
  }
}

/** Clew may be started from a hook, whose GIT_DIR or GIT_INDEX_FILE would redirect every call. */
const inheritedEnvironment = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(GIT_|ELECTRON_RUN_AS_NODE$)/i.test(name)),
  );

/** A scan keeps every core busy, and the window would wait its turn behind it. */
function giveWay(pid: number | undefined): void {
  try {
    if (pid !== undefined) setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It has ended already, or Clew itself runs lower than that.
  }
}

export const runGit: Git = async (args, options) => {
  options?.signal?.throwIfAborted();
  return run(args, options).finally(() => options?.signal?.throwIfAborted());
};

const run: Git = (args, { input, env, inherit, expect = [0], output, limit = Infinity, signal } = {}) =>
  new Promise((resolve, reject) => {
    // Callers pass -C, because Windows would look for git.exe in a `cwd` first.
    const child = startProgram('git', args, {
      env: { ...(inherit ?? inheritedEnvironment()), LC_ALL: 'C', GIT_FLUSH: '0', ...env },
      stdio: [input === undefined ? 'ignore' : 'pipe', output ?? 'pipe', 'pipe'],
    });
    giveWay(child.pid);
    const stop = () => child.kill();
    signal?.addEventListener('abort', stop);
    const chunks: Buffer[] = [];
    let size = 0;
    let complaint = '';
    child.stdout?.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) child.kill();
    });
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      complaint = (complaint + text).slice(-1000);
    });
    // If git stops reading, its exit code tells why.
    child.stdin?.on('error', () => undefined).end(input, 'latin1');
    child.on('error', (error) => reject(new GitFailure(error.message, null)));
    child.on('close', (code, killedBy) => {
      signal?.removeEventListener('abort', stop);
      if (size > limit || (code !== null && expect.includes(code))) resolve(Buffer.concat(chunks));
      else reject(new GitFailure(complaint.trim() || `it ended with ${killedBy ?? String(code)}`, code));
    });
  });

/** The records of an output, each of which ends with `end`. */
export const records = (output: Buffer, end = '\0'): string[] =>
  output.toString('latin1').split(end).slice(0, -1);

export const asInput = (items: Iterable<string>, end = '\0'): string =>
  Array.from(items, (item) => item + end).join('');

export const firstLine = (output: Buffer): string => records(output, '\n')[0] ?? '';
