import { homedir } from 'node:os';
import { resolve } from 'node:path';
import which from 'which';
import { ClewError } from '../../../shared/errors.ts';
import type { Environment } from '../../store/settings/providers.ts';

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
