// From an agent's id to the program that runs it.
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { parseInput } from '../../../shared/parse.ts';
import { CustomAgent } from '../../store/settings/agent-settings.ts';
import { expandProgram, likelySecrets } from '../../store/settings/program-settings.ts';
import { KEY_VARIABLES, type Environment } from '../../store/settings/providers.ts';
import { childEnvironment } from '../../workspace/processes/child-environment.ts';
import { findProgram, requireProgram } from '../../workspace/processes/find-program.ts';
import type { Launch } from '../../workspace/processes/piped-program.ts';
import type { Asking, Preset } from './presets.ts';

export interface FoundAgent {
  id: string;
  label: string;
  launch(folder: string, asking: Asking): Launch;
}

export const installCommand = (preset: Preset): string => `npm install -g ${preset.package}`;

export async function findPreset(preset: Preset, userEnv: Environment): Promise<FoundAgent> {
  const { id, label, commands, args, keys, makeAsk } = preset;
  const paths = await Promise.all(commands.map((name) => findProgram(name, userEnv)));
  const command = paths.find((path) => path !== null);
  if (command === undefined) {
    const remedy = `Install it with: ${installCommand(preset)}`;
    throw new ClewError('not_found', `${label} needs ${commands[0]}, which was not found on PATH. ${remedy}`);
  }
  const env = childEnvironment(userEnv, keys);
  const secrets = likelySecrets(env);
  return {
    id,
    label,
    launch: (folder, asking) => ({
      command,
      args,
      env: { ...env, ...makeAsk?.(asking, env) },
      folder,
      secrets,
    }),
  };
}

/** Clew cannot know its vendor, so it gets every key that it would have in a terminal. */
export async function findCustom(id: string, entry: unknown, userEnv: Environment): Promise<FoundAgent> {
  try {
    const { label = id, ...written } = parseInput(CustomAgent, entry);
    const program = expandProgram(written, userEnv);
    const env = { ...childEnvironment(userEnv, KEY_VARIABLES), ...program.env };
    const command = await requireProgram(program.command, env);
    const secrets = likelySecrets(env);
    return { id, label, launch: (folder) => ({ command, args: program.args, env, folder, secrets }) };
  } catch (error) {
    const code = error instanceof ClewError ? error.code : 'invalid';
    throw new ClewError(code, `The agent "${id}" cannot be started: ${messageOf(error)}`);
  }
}
