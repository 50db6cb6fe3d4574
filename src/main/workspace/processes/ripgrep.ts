import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { rgPath } from '@vscode/ripgrep';
import { ClewError } from '../../../shared/errors.ts';
import { outputsOf, startProgram } from './start-program.ts';

/** A program cannot be started from inside the packaged app's archive, so this one lies beside it. */
const RIPGREP = rgPath.replace(/\bapp\.asar(?=[\\/]node_modules[\\/])/, 'app.asar.unpacked');
const NO_MATCH = 1;
const UNREADABLE = /^rg: (.+?): .*\(os error \d+\)\r?$/gm;

export interface RipgrepOptions {
  cwd?: string;
  signal: AbortSignal;
  /** What ends each record of the output. */
  separator?: string;
  /** Told of each file or folder that could not be opened. */
  onUnreadable?: (path: string) => void;
  /** The text to search, for the path `-`. */
  input?: AsyncIterable<string>;
}

/**
 * Ripgrep's records, in batches as they come. It is stopped when the caller stops reading.
 * It follows no link and reads no user configuration.
 */
export async function* ripgrep(
  args: string[],
  { cwd, signal, separator = '\n', onUnreadable, input }: RipgrepOptions,
): AsyncGenerator<string[]> {
  const program = startProgram(
    RIPGREP,
    ['--no-config', onUnreadable ? '--no-ignore-messages' : '--no-messages', ...args],
    {
      cwd,
      signal,
      stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    },
  );
  const { stdout, stderr } = outputsOf(program);
  const ended = Promise.all([text(stderr), once(program, 'close')]);
  // It is awaited only after the output, or never if the caller stops early.
  ended.catch(() => undefined);
  const fed = input && program.stdin && pipeline(input, program.stdin);
  fed?.catch(() => undefined);
  let partial: string | undefined;
  try {
    for await (const chunk of stdout.setEncoding('utf8')) {
      const records = `${partial ?? ''}${String(chunk)}`.split(separator);
      partial = records.pop();
      yield records;
    }
    const [messages] = await ended;
    for (const [, path = ''] of messages.matchAll(UNREADABLE)) onUnreadable?.(path);
    const reason = messages.replace(UNREADABLE, '').trim();
    if (partial === undefined && program.exitCode !== NO_MATCH && reason)
      throw new ClewError('invalid', reason);
    await fed;
  } finally {
    program.kill();
    // Its source may be closed as soon as this returns.
    await Promise.allSettled([fed]);
  }
}
