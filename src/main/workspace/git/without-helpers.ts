// Git runs programs that its configuration names, even to show a status. A look that nobody was asked about runs none.
import { quote } from 'shlex';
import { records, type Git } from './run-git.ts';
import { gitIn, ignoreBroken } from './user-repository.ts';

const HELPERS = String.raw`^(filter\..*|diff\.(external|.*\.(command|textconv))|core\.(fsmonitor|hookspath)|gpg\..*|.*\.(promisor|partialclone))$`;

const SETTINGS = {
  'core.fsmonitor': '',
  'core.hooksPath': '/dev/null',
  'log.showSignature': 'false',
  'gpg.program': 'false',
  'gpg.x509.program': 'false',
  'gpg.ssh.program': 'false',
  'diff.submodule': 'short',
  'status.submoduleSummary': 'false',
};

/** A partial clone would fetch what it lacks, through the user's SSH command and credential helper. */
const VARIABLES = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
  GIT_PAGER: 'cat',
};

const NO_DIFF_HELPERS = ['--no-ext-diff', '--no-textconv'];
/** Looking into a submodule would run git there, under that repository's configuration. */
const NO_SUBMODULES = '--ignore-submodules=dirty';

const OPTIONS: Partial<Record<string, string[]>> = {
  status: [NO_SUBMODULES],
  diff: [...NO_DIFF_HELPERS, NO_SUBMODULES],
  log: NO_DIFF_HELPERS,
  show: NO_DIFF_HELPERS,
};

/** The settings that name a helper for git in that folder, and whether the repository itself holds each. */
export async function configuredHelpers(folder: string): Promise<{ key: string; local: boolean }[]> {
  const args = ['config', '-z', '--show-scope', '--name-only', '--get-regexp', HELPERS];
  const fields = records((await gitIn(folder)(args, { expect: [0, 1] }).catch(ignoreBroken)) ?? Buffer.of());
  return fields.flatMap((scope, at) => {
    const key = Buffer.from(fields[at + 1] ?? '', 'latin1').toString();
    return at % 2 === 0 && scope !== 'command'
      ? { key, local: scope === 'local' || scope === 'worktree' }
      : [];
  });
}

async function variablesFor(folders: string[], more: Record<string, string> = {}) {
  const helpers = (await Promise.all(folders.map(configuredHelpers))).flat();
  const filters = helpers
    .filter(({ key }) => key.startsWith('filter.'))
    .map(({ key }) => [key, key.endsWith('.required') ? 'false' : ''] as const);
  const settings = [...Object.entries({ ...SETTINGS, ...more }), ...filters];
  return [
    ...Object.entries({ ...VARIABLES, GIT_CONFIG_COUNT: String(settings.length) }),
    ...settings.flatMap(([key, value], at) => [
      [`GIT_CONFIG_KEY_${at}`, key] as const,
      [`GIT_CONFIG_VALUE_${at}`, value] as const,
    ]),
  ];
}

/** Git in that folder, for Clew's own looks. */
export async function gitWithoutHelpers(folder: string): Promise<Git> {
  const env = Object.fromEntries(await variablesFor([folder]));
  return (args, options) => gitIn(folder)(args, { ...options, env: { ...options?.env, ...env } });
}

/** What goes before `git` in a command line, and after its subcommand. `attributes` is a file of git attributes. */
export async function withoutHelpers(
  subcommand: string,
  folders: string[],
  attributes: string,
): Promise<{ before: string; after: string }> {
  const variables = await variablesFor(folders, { 'core.attributesFile': attributes });
  return {
    before: variables.map(([name, value]) => `${name}=${quote(value)} `).join(''),
    after: (OPTIONS[subcommand] ?? []).map((option) => ` ${option}`).join(''),
  };
}
