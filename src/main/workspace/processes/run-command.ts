import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { MIB } from '../../../shared/limits.ts';
import type { StoredText, ToolStatus } from '../../../shared/log/content.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { storeStream } from '../../store/blobs/stored-text.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { childEnvironment } from './child-environment.ts';
import { killTree } from './kill-tree.ts';
import { startProgram, type RunningProgram } from './start-program.ts';
import { systemProgram } from './system-program.ts';

const OUTPUT_BYTES = 512 * MIB;
/** After the shell exits, a program it left in the background may hold the pipe open for good. */
const LAST_OUTPUT_MS = 150;

/** One pipe for both outputs keeps them in the order written. */
const MERGED_OUTPUT = 'exec "$0" -c "$1" 2>&1';

/** PowerShell 5 would otherwise write in the console's code page. */
const UTF8_OUTPUT = '[Console]::OutputEncoding = [Text.Encoding]::UTF8; ';

/** A stock Windows runs no scripts, and PowerShell takes `npm` to be the script npm.ps1. It holds for this process only. */
const ALLOW_SCRIPTS = ['-ExecutionPolicy', 'Bypass'];

export const SHELL =
  process.platform === 'win32'
    ? systemProgram('WindowsPowerShell', 'v1.0', 'powershell.exe')
    : existsSync('/bin/bash')
      ? '/bin/bash'
      : '/bin/sh';

export interface CommandHost {
  blobs: BlobStore;
  clock: Clock;
  env: Environment;
}

export interface Command {
  command: string;
  folder: string;
  timeoutSeconds?: number;
  /** Closes the output with how the command ended, for a model to read. */
  endingInOutput?: boolean;
}

export interface CommandControl {
  /** Kills the command. */
  signal: AbortSignal;
  onOutput: (delta: string) => void;
}

export interface CommandResult {
  /** stdout and stderr, in the order written. */
  output: StoredText;
  status: ToolStatus;
  exit_code: number | null;
  /** How it ended, unless that was with code 0. */
  ending: string | undefined;
}

/** Runs a command with no input, passing on its output as it comes. */
export async function runCommand(
  { blobs, clock, env }: CommandHost,
  { command, folder, timeoutSeconds, endingInOutput }: Command,
  { signal, onOutput }: CommandControl,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const child = await start(command, folder, env);
  const cut = new AbortController();
  const ended = AbortSignal.any([signal, cut.signal]);
  const kill = () => void killTree(child);
  if (ended.aborted) kill();
  ended.addEventListener('abort', kill);
  const cancelTimeout = timeoutSeconds
    ? clock.after(timeoutSeconds * 1000, () => cut.abort(`Killed at the time limit of ${timeoutSeconds} s.`))
    : undefined;

  function ending(): string | undefined {
    if (child.exitCode === 0) return undefined;
    if (signal.aborted) return 'Stopped by the user.';
    if (cut.signal.aborted) return String(cut.signal.reason);
    return child.exitCode === null
      ? `Ended by ${child.signalCode ?? 'a signal'}.`
      : `Exit code ${child.exitCode}.`;
  }

  async function* shown(): AsyncGenerator<Buffer> {
    const decoder = new StringDecoder();
    let size = 0;
    for await (const chunk of outputOf(child, clock)) {
      size += chunk.length;
      if (size > OUTPUT_BYTES) cut.abort(`Killed at the output limit of ${OUTPUT_BYTES / MIB} MiB.`);
      onOutput(decoder.write(chunk));
      yield chunk;
    }
    const note = endingInOutput && ending();
    if (note) yield Buffer.from(`${size > 0 ? '\n' : ''}[${note}]`);
  }

  try {
    const output = await storeStream(blobs, shown());
    const status = child.exitCode === 0 ? 'ok' : signal.aborted ? 'stopped' : 'error';
    return { output, status, exit_code: child.exitCode, ending: ending() };
  } catch (error) {
    kill();
    throw error;
  } finally {
    cancelTimeout?.();
    ended.removeEventListener('abort', kill);
  }
}

async function start(command: string, cwd: string, env: Environment): Promise<RunningProgram> {
  const [shell, args] =
    process.platform === 'win32'
      ? [SHELL, ['-NoProfile', ...ALLOW_SCRIPTS, '-Command', UTF8_OUTPUT + command]]
      : ['/bin/sh', ['-c', MERGED_OUTPUT, SHELL, command]];
  try {
    const child = startProgram(shell, args, {
      cwd,
      env: childEnvironment(env),
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    await once(child, 'spawn');
    return child;
  } catch (error) {
    throw new ClewError('command_failed', `The command could not be started in ${cwd}: ${messageOf(error)}`);
  }
}

/** Ends only after the child has exited. */
function outputOf(child: RunningProgram, clock: Clock): AsyncIterable<Buffer> {
  const output = new PassThrough();
  const pipes = [child.stdout, child.stderr].filter((pipe) => pipe instanceof Socket);
  for (const pipe of pipes) pipe.pipe(output, { end: false });

  child.once('exit', () => {
    // What is left fits in the pipes, so it is taken without waiting for the reader.
    for (const pipe of pipes) {
      pipe.unpipe(output).on('data', (chunk: Buffer) => output.writableEnded || output.write(chunk));
      pipe.resume();
    }
    const cancel = clock.after(LAST_OUTPUT_MS, () =>
      // One more turn of the event loop, in case it was blocked while the time ran out.
      setImmediate(() => {
        for (const pipe of pipes) pipe.unref();
        output.end();
      }),
    );
    child.once('close', () => {
      cancel();
      output.end();
    });
  });
  return output;
}
