// What the `agents` and `mcp` settings have in common: commands, variables and their secrets.
import { split } from 'shlex';
import { z } from 'zod';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import type { Environment } from './providers.ts';

export const Values = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));
export type Values = z.infer<typeof Values>;

export const Program = z.object({
  command: z.string({ error: 'Expected a command' }).min(1, 'Expected a command'),
  args: z.array(z.union([z.string(), z.number()]).transform(String)).default([]),
  env: Values.default({}),
});
export type Program = z.infer<typeof Program>;

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Takes a command as typed in a shell, with any `NAME=value` first. No shell ever runs it. */
export function parseCommandLine(line: string): Program {
  let words: string[];
  try {
    // On Windows a backslash parts folders, and escapes nothing.
    words = split(process.platform === 'win32' ? line.replaceAll('\\', '\\\\') : line);
  } catch (error) {
    throw new ClewError('invalid', `The command cannot be read: ${messageOf(error)}.`);
  }
  const env: Values = {};
  for (const [index, word] of words.entries()) {
    const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
    if (name === undefined) return { command: word, args: words.slice(index + 1), env };
    env[name] = value;
  }
  throw new ClewError('invalid', 'The command names no program.');
}

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`, as the tools that share this JSON do. */
export const expand = (text: string, env: Environment): string =>
  text.replace(/\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g, (_whole, name: string, fallback?: string) => {
    const value = env[name] || (fallback ?? env[name]);
    if (value === undefined) throw new ClewError('invalid', `The variable ${name} is not set.`);
    return value;
  });

export const expandValues = (values: Values, env: Environment): Values =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value, env)]));

export const expandProgram = (program: Program, env: Environment): Program => ({
  command: expand(program.command, env),
  args: program.args.map((argument) => expand(argument, env)),
  env: expandValues(program.env, env),
});

/** Hiding anything shorter would garble ordinary words and numbers. */
const SHORTEST_SECRET = 6;
const SECRET_NAME = /key|token|secret|passw|auth|credential|cookie/i;

/** Only the values that are secrets by their name, or by being an address with a password. */
export const likelySecrets = (values: Environment): string[] =>
  Object.entries(values).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) || URL.parse(value)?.password ? value : [],
  );

export function hideSecrets(text: string, secrets: string[], mask = '[hidden]'): string {
  // A token may be echoed without its "Bearer".
  return secrets
    .flatMap((secret) => [secret, secret.replace(/^\w+ /, '')])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((shown, secret) => shown.replaceAll(secret, mask), text);
}
