import { spawn, type ChildProcess } from 'node:child_process';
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
import type { Turn } from '../agent.ts';
import { childEnvironment } from '../child-environment.ts';
import { killTree } from './process-tree.ts';
import { systemProgram } from './system-program.ts';

const OUTPUT_BYTES = 512 * MIB;
/** After the shell exits, a program it left in the background may hold the pipe open for good. */
const LAST_OUTPUT_MS = 150;

/** Should Clew die, descriptor 3 closes with no line written, and the command's group goes with it. */
const WATCHED = '(read _ <&3 || kill -9 0) >/dev/null 2>&1 & exec "$0" -c "$1" 2>&1 3<&-';

/** PowerShell 5 would otherwise write in the console's code page. */
const UTF8_OUTPUT = '[Console]::OutputEncoding = [Text.Encoding]::UTF8; ';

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

export interface CommandResult {
  /** stdout and stderr, in the order written. */
  output: StoredText;
  status: ToolStatus;
  exit_code: number | null;
  /** How it ended, unless that was with code 0. */
  ending: string | undefined;
}

/** Runs a command with no input, showing its output as it comes. Stopping the turn kills it. */
export async function runCommand(
  { blobs, clock, env }: CommandHost,
  turn: Pick<Turn, 'signal' | 'show'>,
  { command, folder, timeoutSeconds, endingInOutput }: Command,
): Promise<CommandResult> {
  turn.signal.throwIfAborted();
  const child = await start(command, folder, env);
  const cut = new AbortController();
  const ended = AbortSignal.any([turn.signal, cut.signal]);
  const kill = () => void killTree(child);
  if (ended.aborted) kill();
  ended.addEventListener('abort', kill);
  const cancelTimeout = timeoutSeconds
    ? clock.after(timeoutSeconds * 1000, () => cut.abort(`Killed at the time limit of ${timeoutSeconds} s.`))
    : undefined;

  function ending(): string | undefined {
    if (child.exitCode === 0) return undefined;
    if (turn.signal.aborted) return 'Stopped by the user.';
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
      turn.show({ type: 'output', delta: decoder.write(chunk) });
      yield chunk;
    }
    const note = endingInOutput && ending();
    if (note) yield Buffer.from(`${size > 0 ? '\n' : ''}[${note}]`);
  }

  try {
    const output = await storeStream(blobs, shown());
    const status = child.exitCode === 0 ? 'ok' : turn.signal.aborted ? 'stopped' : 'error';
    return { output, status, exit_code: child.exitCode, ending: ending() };
  } catch (error) {
    kill();
    throw error;
  } finally {
    cancelTimeout?.();
    ended.removeEventListener('abort', kill);
  }
}

async function start(command: string, cwd: string, parentEnv: Environment): Promise<ChildProcess> {
  const env = childEnvironment(parentEnv);
  try {
    const child =
      process.platform === 'win32'
        ? spawn(SHELL, ['-NoProfile', '-Command', UTF8_OUTPUT + command], {
            cwd,
            env,
            stdio: ['ignore', 'pipe', 'pipe'],
            windowsHide: true,
          })
        : spawn('/bin/sh', ['-c', WATCHED, SHELL, command], {
            cwd,
            env,
            stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
            detached: true,
          });
    const watcher = child.stdio[3];
    if (watcher instanceof Socket) {
      watcher.on('error', () => undefined).resume();
      child.once('exit', () => watcher.end('\n'));
    }
    await once(child, 'spawn');
    return child;
  } catch (error) {
    throw new ClewError('command_failed', `The command could not be started in ${cwd}: ${messageOf(error)}`);
  }
}

/** Ends only after the child has exited. */
function outputOf(child: ChildProcess, clock: Clock): AsyncIterable<Buffer> {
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
