import { OPERATOR_USER, UserName } from '../../shared/api.ts';
import { systemClock } from '../../shared/clock.ts';
import { describeIssues } from '../../shared/parse.ts';
import { countOf } from '../../shared/text.ts';
import { homePaths } from '../home/paths.ts';
import { ApiTokens } from '../store/settings/api-tokens.ts';
import { print, printItems, printJson, shortTime, tell, UsageError } from './terminal.ts';

interface Output {
  json?: true;
}

const tokens = () => new ApiTokens(homePaths(process.env).home, systemClock);

function userNamed(name: string): string {
  const { data, error } = UserName.safeParse(name);
  if (error) throw new UsageError(`--user: ${describeIssues(error)}.`);
  return data;
}

function printToken(user_id: string, token: string, { json }: Output): void {
  if (json) printJson({ user_id, token });
  else print(`${token}\n`);
}

export async function create(name: string, output: Output): Promise<void> {
  const user_id = userNamed(name);
  printToken(user_id, await tokens().create(user_id), output);
}

export async function operator(rotate: boolean, output: Output): Promise<void> {
  printToken(OPERATOR_USER, await tokens().operator({ rotate }), output);
}

export async function revoke(name: string, { json }: Output): Promise<void> {
  const user_id = userNamed(name);
  await tokens().revoke(user_id);
  if (json) printJson({ user_id, revoked: true });
  else tell(`Revoked the tokens of ${user_id}.`);
}

export function list({ json }: Output): void {
  const items = tokens().holders();
  const ifEmpty = 'No user has a token. Make one with: clew token create --user NAME';
  printItems(
    items,
    { json, ifEmpty },
    ({ user_id, tokens: count, created_at }) =>
      `${shortTime(created_at)}  ${countOf(count, 'token').padEnd(9)}  ${user_id}`,
  );
}
