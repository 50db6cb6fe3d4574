// How a command line is handed to the system's shell.
import { existsSync } from 'node:fs';
import type { Environment } from '../../store/settings/providers.ts';
import { childEnvironment } from './child-environment.ts';
import type { Invocation } from './confinement.ts';
import { setMark } from './marks.ts';
import { systemProgram } from './system-program.ts';

export const SHELL =
  process.platform === 'win32'
    ? systemProgram('WindowsPowerShell', 'v1.0', 'powershell.exe')
    : existsSync('/bin/bash')
      ? '/bin/bash'
      : '/bin/sh';

/** PowerShell 5 would otherwise write in the console's code page. */
const UTF8_OUTPUT = '[Console]::OutputEncoding = [Text.Encoding]::UTF8; ';

/** A stock Windows runs no scripts, and PowerShell takes `npm` to be the script npm.ps1. It holds for this process only. */
const ALLOW_SCRIPTS = ['-ExecutionPolicy', 'Bypass'];

const NO_EDITOR = `sh -c 'echo "No editor can open here: a command in Clew has no terminal. Give the text in the command, as with -m, or keep it, as with --no-edit or GIT_EDITOR=true." >&2; exit 1' --`;

/** Nobody can type into a command, so what would wait for that fails at once, and says why. */
const UNATTENDED = {
  EDITOR: NO_EDITOR,
  VISUAL: NO_EDITOR,
  GIT_EDITOR: NO_EDITOR,
  GIT_SEQUENCE_EDITOR: NO_EDITOR,
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  MANPAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  // Python would hold its output back, since that goes to a pipe.
  PYTHONUNBUFFERED: '1',
};

/** What comes between the output and the exit code's three digits. */
export const exitPrefix = (mark: string): string => `\0${mark}=`;

/**
 * Both outputs go into one pipe, which keeps them in the order written. It is a true pipe: Node's are sockets, on which
 * `> /dev/stderr` fails. The exit code follows in the same pipe, so it is known
 * where the command's own output ends, even if something that it started writes on.
 */
const wrapper = (mark: string) =>
  `{ (${setMark(mark)}; exec "$0" -c "$1"); printf '\\000%s=%03d' ${mark} "$?"; } 2>&1 | command -p cat`;

export function shellInvocation(command: string, cwd: string, given: Environment, mark: string): Invocation {
  const env = { ...childEnvironment(given), ...UNATTENDED };
  return process.platform === 'win32'
    ? { program: SHELL, args: ['-NoProfile', ...ALLOW_SCRIPTS, '-Command', UTF8_OUTPUT + command], cwd, env }
    : { program: '/bin/sh', args: ['-c', wrapper(mark), SHELL, command], cwd, env };
}
