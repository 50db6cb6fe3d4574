// What an agent's refusals mean to the user.
import type { AuthMethod, RequestError } from '@agentclientprotocol/sdk';
import { join } from 'shlex';
import { z } from 'zod';
import type { SignInMethod } from '../../../shared/agents.ts';
import { parseJson } from '../../../shared/parse.ts';
import type { Launch } from '../../workspace/processes/piped-program.ts';

export const SIGN_IN_REQUIRED = -32000;
const ERROR_CHARACTERS = 2000;

/** A terminal method is the agent's own command with more arguments. */
export function toSignInMethod(method: AuthMethod, { command, args }: Launch): SignInMethod {
  const { id, name, description } = method;
  const view = { id, name, description: description ?? null, command: null };
  if (!('type' in method)) return view;
  const variables = Object.entries(method.env ?? {}).map(
    ([variable, value]) => `${variable}=${join([value])}`,
  );
  return { ...view, command: [...variables, join([command, ...args, ...(method.args ?? [])])].join(' ') };
}

export function signInNeeded(label: string, error: RequestError, methods: SignInMethod[]): string {
  const ways = methods.map(({ name, description, command }) =>
    [`- ${name}`, command ?? description].filter(Boolean).join(': '),
  );
  return [`${label} needs you to sign in. ${describeRefusal(error)}`, ...ways].join('\n');
}

/** The SDKs answer any exception with "Internal error", and put what happened in the data. */
const Details = z.union([
  z.string(),
  z.object({ details: z.string() }).transform(({ details }) => details),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

const ProviderError = z.object({ error: z.object({ message: z.string() }) });

/** Some agents pass on their provider's answer as it came. */
export const readableError = (text: string): string =>
  (parseJson(ProviderError, text)?.error.message ?? text.trim()).slice(0, ERROR_CHARACTERS);

export function describeRefusal({ message, data }: RequestError): string {
  const details = Details.safeParse(data).data ?? '';
  return readableError(message.includes(details) ? message : `${message}: ${details}`);
}
