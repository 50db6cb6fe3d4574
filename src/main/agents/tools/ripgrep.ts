import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { ClewError } from '../../../shared/errors.ts';
import { RIPGREP } from '../../store/media/ripgrep-binary.ts';

const NO_MATCH = 1;

export interface RipgrepRun {
  args: string[];
  cwd?: string;
  signal: AbortSignal;
  limit: number;
  /** Turns a line of output into a line of the answer, or leaves it out. */
  present?: (line: string) => string | undefined;
}

/** Runs ripgrep until it has given `limit` lines. It follows no link and reads no user configuration. */
export async function ripgrep({
  args,
  cwd,
  signal,
  limit,
  present = (line) => line,
}: RipgrepRun): Promise<string> {
  const child = spawn(RIPGREP, ['--no-config', '--no-messages', ...args], {
    cwd,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const closed = once(child, 'close');
  closed.catch(() => undefined);
  const complaint = text(child.stderr);

  const found: string[] = [];
  let partial = '';
  for await (const chunk of child.stdout.setEncoding('utf8')) {
    const lines = (partial + String(chunk)).split('\n');
    partial = lines.pop() ?? '';
    found.push(...lines.flatMap((line) => present(line.replace(/\r$/, '')) ?? []));
    if (found.length <= limit) continue;
    child.kill();
    return `${found.slice(0, limit).join('\n')}\n[Only the first ${limit} are shown. Narrow the search.]`;
  }
  await closed;
  const reason = (await complaint).trim();
  if (found.length === 0 && child.exitCode !== NO_MATCH && reason) throw new ClewError('invalid', reason);
  return found.join('\n') || 'Nothing found.';
}
