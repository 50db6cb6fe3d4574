// From an agent's id to the program that runs it.
import { parse } from 'node:path';
import type { Asking } from '../../../shared/agents.ts';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { parseInput } from '../../../shared/parse.ts';
import { CustomAgent } from '../../store/settings/agent-settings.ts';
import { expandProgram, likelySecrets, type Program } from '../../store/settings/program-settings.ts';
import { KEY_VARIABLES, type Environment } from '../../store/settings/providers.ts';
import { childEnvironment } from '../../workspace/processes/child-environment.ts';
import { findProgram, requireProgram } from '../../workspace/processes/find-program.ts';
import type { Launch } from '../../workspace/processes/piped-program.ts';
import type { Preset, Purpose, Quirks } from './presets/preset.ts';
import { PRESETS } from './presets/presets.ts';

export interface FoundAgent {
  id: string;
  label: string;
  /** Null if Clew knows no way to make it ask. */
  asking: Asking | null;
  quirks: Quirks;
  launch(folder: string, purpose: Purpose): Launch;
}

export const installCommand = (preset: Preset): string => `npm install -g ${preset.package}`;

function launcher({ command, args, env }: Pick<Launch, 'command' | 'args' | 'env'>, { variables }: Quirks) {
  const secrets = likelySecrets(env);
  return (folder: string, purpose: Purpose): Launch => ({
    command,
    args,
    env: { ...env, ...variables?.(env, purpose) },
    folder,
    secrets,
  });
}

export async function findPreset(preset: Preset, userEnv: Environment): Promise<FoundAgent> {
  const { id, label, commands, args, keys, quirks } = preset;
  const paths = await Promise.all(commands.map((name) => findProgram(name, userEnv)));
  const command = paths.find((path) => path !== null);
  if (command === undefined) {
    const remedy = `Install it with: ${installCommand(preset)}`;
    throw new ClewError('not_found', `${label} needs ${commands[0]}, which was not found on PATH. ${remedy}`);
  }
  const env = childEnvironment(userEnv, keys);
  return { id, label, asking: preset.asking(env), quirks, launch: launcher({ command, args, env }, quirks) };
}

/** The preset that a custom agent is another way to start: by its program, its package or its id. */
function presetBehind(id: string, { command, args }: Program): Preset | undefined {
  const runs = (preset: Preset) =>
    preset.commands.includes(parse(command).name) ||
    args.some((arg) => `${arg}@`.startsWith(`${preset.package}@`));
  return PRESETS.find(runs) ?? PRESETS.find((preset) => preset.id === id);
}

/** Clew cannot know its vendor, so it gets every key that it would have in a terminal. */
export async function findCustom(id: string, entry: unknown, userEnv: Environment): Promise<FoundAgent> {
  try {
    const { label = id, asks, ...written } = parseInput(CustomAgent, entry);
    const program = expandProgram(written, userEnv);
    const env = { ...childEnvironment(userEnv, KEY_VARIABLES), ...program.env };
    const command = await requireProgram(program.command, env);
    const preset = presetBehind(id, program);
    const quirks = preset?.quirks ?? {};
    const asking = asks ? { modes: asks === true ? [] : asks } : (preset?.asking(env) ?? null);
    return { id, label, asking, quirks, launch: launcher({ command, args: program.args, env }, quirks) };
  } catch (error) {
    const code = error instanceof ClewError ? error.code : 'invalid';
    throw new ClewError(code, `The agent "${id}" cannot be started: ${messageOf(error)}`);
  }
}
