// Runs `git commit` as the user would: with their identity, hooks and signing.
import { once } from 'node:events';
import { mkdtempDisposable, open, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import stripAnsi from 'strip-ansi';
import type { Clock } from '../../../shared/clock.ts';
import { KIB } from '../../../shared/limits.ts';
import { readAt } from '../../disk/lines.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { childEnvironment } from '../processes/child-environment.ts';
import { interruptTree } from '../processes/kill-tree.ts';
import { startProgram } from '../processes/start-program.ts';
import type { Git } from './run-git.ts';
import { gitIn } from './user-repository.ts';

const SHOWN_BYTES = 64 * KIB;
/** How long hooks have to tidy up once they are told to stop. Some have set the user's unstaged work aside. */
const LEAVING_MS = 15_000;
/** Clew may have been started from a hook of another repository. */
const REDIRECTING =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/;

/** All the user's variables, such as GIT_AUTHOR_NAME, and none of Clew's keys. */
export const userEnvironment = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(childEnvironment(env)).filter(([name]) => !REDIRECTING.test(name)));

/** Git with the user's filters, for what they have asked for. */
export const gitAsUser =
  (root: string, env: Environment): Git =>
  (args, options) =>
    gitIn(root)(args, { ...options, inherit: env });

export interface CommitCommand {
  root: string;
  message: string;
  env: Environment;
  clock: Clock;
  signal: AbortSignal;
}

/** `output` is the end of what git and the hooks printed. */
export async function runCommit({
  root,
  message,
  env,
  clock,
  signal,
}: CommitCommand): Promise<{ ok: boolean; output: string }> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'clew-commit-'));
  await writeFile(join(folder.path, 'message'), message);
  // A file keeps both outputs in order, and a program that a hook leaves running cannot hold it open against us.
  await using log = await open(join(folder.path, 'output'), 'a+');
  signal.throwIfAborted();
  const git = startProgram('git', ['-C', root, 'commit', '--file', join(folder.path, 'message')], {
    env,
    stdio: ['ignore', log.fd, log.fd],
  });
  let stopping: Promise<void> | undefined;
  const stop = () => void (stopping = interruptTree(git, clock, LEAVING_MS));
  signal.addEventListener('abort', stop);
  await once(git, 'exit').finally(() => signal.removeEventListener('abort', stop));
  await stopping;

  const { size } = await log.stat();
  const start = Math.max(0, size - SHOWN_BYTES);
  const output = stripAnsi(readAt(log.fd, start, size - start).toString()).trimEnd();
  return { ok: git.exitCode === 0, output: start > 0 ? `…${output}` : output };
}
