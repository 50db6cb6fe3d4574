// Starts the user's editor or terminal. No shell reads a path, and no file goes to the system's opener, which might run it.
import { once } from 'node:events';
import { basename, dirname } from 'node:path';
import { split } from 'shlex';
import { pause, type Clock } from '../../../shared/clock.ts';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import type { EditorSettings } from '../../../shared/review.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { childEnvironment } from '../processes/child-environment.ts';
import { findProgram, requireProgram } from '../processes/find-program.ts';
import { startProgram } from '../processes/start-program.ts';
import { EDITORS, SYSTEM_EDITOR, SYSTEM_TERMINAL, TERMINALS, type KnownProgram } from './known.ts';

/** A program that fails to start says so within this time. One that runs on is not waited for. */
const STARTING_MS = 700;
const PLACEHOLDER = /\{(file|line|column|folder)\}/g;

export interface Position {
  line?: number;
  column?: number;
}

export interface Launcher extends Pick<EditorSettings, 'editor' | 'terminal'> {
  env: Environment;
  clock: Clock;
}

const KINDS = {
  editor: { known: EDITORS, system: SYSTEM_EDITOR, variables: ['VISUAL', 'EDITOR'], otherwise: ['{file}'] },
  terminal: { known: TERMINALS, system: SYSTEM_TERMINAL, variables: ['TERMINAL'], otherwise: [] },
};
type Kind = keyof typeof KINDS;

export function openEditor(
  launcher: Launcher,
  file: string,
  { line = 1, column = 1 }: Position,
): Promise<void> {
  return launch(launcher, 'editor', {
    file,
    line: String(line),
    column: String(column),
    folder: dirname(file),
  });
}

export const openTerminal = (launcher: Launcher, folder: string): Promise<void> =>
  launch(launcher, 'terminal', { folder });

const nameOf = (command: string) => basename(command).replace(/\.(exe|cmd|sh)$/i, '');
const knownAs = (known: KnownProgram[], command: string) =>
  known.find(({ commands }) => commands.includes(nameOf(command)));

/** The command that is used when none is set. One that the environment names is preferred, if it has a window. */
export async function detect(kind: Kind, env: Environment): Promise<string[] | undefined> {
  const { known, system, variables } = KINDS[kind];
  const named = variables.flatMap((name) => env[name]?.split(' ', 1) ?? []);
  const candidates = [
    ...named.flatMap((command) => {
      const args = knownAs(known, command)?.args;
      return args ? { command, args } : [];
    }),
    ...known.flatMap(({ commands, installed = [], args }) =>
      [...commands, ...installed].map((command) => ({ command, args })),
    ),
  ];
  for (const { command, args } of candidates) {
    const path = await findProgram(command, env);
    // The `zed` in there is the ZFS event daemon.
    if (path !== null && !path.includes('/sbin/')) return [path, ...args];
  }
  return system[process.platform];
}

function parseSetting(kind: Kind, setting: string): string[] {
  try {
    // In a Windows path, a backslash escapes nothing.
    const words = split(process.platform === 'win32' ? setting.replaceAll('\\', '/') : setting);
    const [command = ''] = words;
    const { known, otherwise } = KINDS[kind];
    return /\{(file|folder)\}/.test(setting)
      ? words
      : [...words, ...(knownAs(known, command)?.args ?? otherwise)];
  } catch (error) {
    throw new ClewError('invalid', `The ${kind} in Settings is not a command line: ${messageOf(error)}`);
  }
}

async function launch(
  launcher: Launcher,
  kind: Kind,
  values: Record<string, string> & { folder: string },
): Promise<void> {
  const { env, clock, [kind]: setting } = launcher;
  const [command, ...words] = (setting.trim() ? parseSetting(kind, setting) : await detect(kind, env)) ?? [];
  if (command === undefined)
    throw new ClewError('not_found', `No ${kind} was found. Name yours in Settings → General.`);
  const args = words.map((word) => word.replace(PLACEHOLDER, (whole, name: string) => values[name] ?? whole));
  const program = startProgram(await requireProgram(command, env), args, {
    cwd: values.folder,
    env: childEnvironment(env),
    stdio: 'ignore',
    outlivesClew: true,
  });
  program.unref();
  const exited = new AbortController();
  program.once('exit', () => exited.abort());
  await once(program, 'spawn').catch((error: unknown) => {
    throw new ClewError('command_failed', `${nameOf(command)} could not be started: ${messageOf(error)}`);
  });
  await pause(clock, STARTING_MS, exited.signal);
  if (program.exitCode)
    throw new ClewError(
      'command_failed',
      `${nameOf(command)} exited with code ${program.exitCode}. Check the ${kind} in Settings → General.`,
    );
}
