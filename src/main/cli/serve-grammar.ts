import { InvalidArgumentError } from '@commander-js/extra-typings';
import { JSON_HELP } from './arguments.ts';
import type { Grammar } from './grammar.ts';

function portNumber(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Expected a whole number from 0 to 65535.');
  return Number(value);
}

/** To Node an empty host means every address, which an unset variable in a script must not open. */
function hostName(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('Expected an address, such as 127.0.0.1.');
  return value;
}

export const serveGrammar: Grammar = ({ command }) => {
  command('serve', 'serve the HTTP API and the AG-UI endpoint until stopped')
    .option('--host <address>', 'where to listen; by default 127.0.0.1, or as in the settings', hostName)
    .option('--port <n>', 'by default 2539, or as in the settings; 0 picks a free one', portNumber)
    .action(async (options) => (await import('./serve-command.ts')).serve(options));

  const tokens = () => import('./serve-tokens.ts');
  const token = command('token', 'make and revoke the tokens of the HTTP API');
  const action = (name: string, description: string) =>
    token.command(name).description(description).option('--json', JSON_HELP);

  action('create', 'print a new token for a user; it cannot be shown again')
    .requiredOption('--user <name>', 'whose threads it opens')
    .action(async ({ user }) => (await tokens()).create(user, token.opts()));
  action('revoke', "end all of a user's tokens; their threads stay")
    .requiredOption('--user <name>', 'whose tokens')
    .action(async ({ user }) => (await tokens()).revoke(user, token.opts()));
  action('operator', "print the operator's token, which opens every thread")
    .option('--rotate', 'replace it with a new one')
    .action(async ({ rotate = false }) => (await tokens()).operator(rotate, token.opts()));
  action('list', 'list the users who have a token').action(async () => (await tokens()).list(token.opts()));
};
