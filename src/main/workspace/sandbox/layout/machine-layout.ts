// What commands see outside the project. Programs keep their keys in the home's dot folders, under names that no list
// could keep up with. So all of those are left out, but for the ones that are known to hold a developer's tools.
import { readFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { listFolder, statIfReachable, upFrom } from '../../../disk/folders.ts';
import { realPath } from '../../../disk/real-path.ts';
import type { Environment } from '../../../store/settings/providers.ts';
import { isSecretFile } from '../../policy/secret-files.ts';
import { isSecretVariable } from '../environment.ts';
import { conceal, expose, guard, type Layout, type Mount } from './layout.ts';
import { withoutCredentials } from './settings-files.ts';

const TOOLS = [
  ...[
    '.nvm',
    '.volta',
    '.fnm',
    '.nodenv',
    '.bun',
    '.deno',
    '.yarn',
    '.npm-global',
    '.asdf',
    '.tool-versions',
  ],
  ...[
    '.pyenv',
    '.virtualenvs',
    '.conda',
    '.pixi',
    '.rye',
    '.cargo',
    '.rustup',
    '.rbenv',
    '.rvm',
    '.gem/ruby',
  ],
  ...['.sdkman', '.jdks', '.m2/wrapper', '.dotnet/tools', '.ghcup', '.cabal/bin', '.opam', '.mix', '.julia'],
  ...[
    '.nix-profile',
    '.linuxbrew',
    '.local/bin',
    '.local/lib',
    '.local/pipx',
    '.local/state/fnm_multishells',
  ],
  ...['.gitignore', '.gitignore_global', '.gitattributes', '.editorconfig', '.fonts'],
];
const TOOLS_IN_CONFIG = ['git/ignore', 'git/attributes', 'mise', 'nvm', 'go/env', 'fontconfig'];
const TOOLS_IN_DATA = [
  'pnpm',
  'fnm',
  'mise',
  'uv/python',
  'uv/tools',
  'pipx',
  'pypoetry',
  'virtualenvs',
  'gem/ruby',
  'fonts',
];

const SETTINGS = [
  '.gitconfig',
  '.npmrc',
  '.yarnrc',
  '.yarnrc.yml',
  '.pip/pip.conf',
  '.cargo/config.toml',
  '.condarc',
];
const SETTINGS_IN_CONFIG = ['git/config', 'pip/pip.conf', 'uv/uv.toml', 'pnpm/rc'];

/** These are among the tools, or are often links to a folder that is in sight. */
const CREDENTIALS = [
  '.cargo/credentials',
  '.cargo/credentials.toml',
  '.ssh',
  '.gnupg',
  '.aws',
  '.kube',
  '.docker',
  '.netrc',
  'snap',
];
const SYSTEM_CREDENTIALS = [
  '/etc/shadow',
  '/etc/shadow-',
  '/etc/gshadow',
  '/etc/gshadow-',
  '/etc/ssh',
  '/etc/ssl/private',
];

/** Variables that name a tool's folder, or certificates to trust. */
const TOOL_VARIABLE =
  /^((JAVA|CARGO|RUSTUP|PNPM|VOLTA|ANDROID)_HOME|NVM_DIR|PYENV_ROOT|GOROOT|VIRTUAL_ENV|CONDA_PREFIX|.*_CA_?(CERTS|BUNDLE|INFO)|SSL_CERT_(FILE|DIR))$/;

const under = (folder: string, names: string[]) => names.map((name) => join(folder, name));
const show = (path: string) => expose('shown', path);

function homeLayout(given: string, env: Environment): Layout {
  const home = realPath(given);
  const config = env.XDG_CONFIG_HOME || join(home, '.config');
  const data = env.XDG_DATA_HOME || join(home, '.local/share');
  const plain = listFolder(home).filter((name) => !name.startsWith('.') && !isSecretFile(name));
  const settings = [...under(home, SETTINGS), ...under(config, SETTINGS_IN_CONFIG)];
  const shown = [
    ...under(home, [...plain, ...TOOLS]),
    ...under(config, TOOLS_IN_CONFIG),
    ...under(data, TOOLS_IN_DATA),
  ];
  return {
    mounts: [...[home, config, data].flatMap(conceal), ...[...shown, ...settings].flatMap(show)],
    guards: [
      ...under(home, CREDENTIALS).flatMap((path) => guard('hidden', path)),
      ...settings.flatMap(withoutCredentials),
    ],
  };
}

/** Those that the machine's programs listen on. A read-only mount does not stop a connection to one. */
const hostSockets = (): Set<string> =>
  new Set(readFileSync('/proc/net/unix', 'utf8').match(/(?<=^(?:\S+ +){7})\/.*/gm));

export interface Machine {
  /** The one that `HOME` names comes first. */
  homes: [string, ...string[]];
  ownFolders: string[];
  /** The folder of all threads' worktrees, which hold copies of secret files. */
  worktrees: string;
  env: Environment;
}

/** `temporary` is the thread's own folder for temporary files, and `writable` is where else commands write. */
export function machineLayout(
  { homes, ownFolders, worktrees, env }: Machine,
  temporary: string,
  writable: string[],
): Layout {
  const inHomes = homes.filter((home) => statIfReachable(home)).map((home) => homeLayout(home, env));
  const pathsIn = (isWanted: (name: string) => boolean) =>
    Object.entries(env).flatMap(([name, value = '']) =>
      isWanted(name) && isAbsolute(value) ? value.split(delimiter) : [],
    );
  const tools = [
    ...(env.PATH ?? '').split(delimiter).filter(isAbsolute),
    ...pathsIn((name) => TOOL_VARIABLE.test(name)),
  ];
  // Where a command could have made a link, following it would show whatever the command chose.
  const isPlanted = (path: string) =>
    upFrom(path).some((each) => writable.includes(statIfReachable(each) ? realPath(each) : each));
  const keyFiles = pathsIn((name) => isSecretVariable(name) || name === 'KUBECONFIG').filter((path) =>
    statIfReachable(path)?.isFile(),
  );
  const sockets = [...hostSockets()].filter((path) => statIfReachable(path)?.isSocket());
  return {
    mounts: [
      { kind: 'devices', path: '/dev' },
      ...['/tmp', '/var/tmp']
        .filter(statIfReachable)
        .map((path): Mount => ({ kind: 'private', path: realPath(path), source: temporary })),
      ...[
        '/run',
        ...ownFolders,
        worktrees,
        ...pathsIn((name) => /^(TMPDIR|XDG_RUNTIME_DIR)$/.test(name)),
      ].flatMap(conceal),
      // NixOS keeps its programs in /run.
      ...[...tools.filter((path) => !isPlanted(path)), '/run/current-system'].flatMap(show),
      ...inHomes.flatMap(({ mounts }) => mounts),
    ],
    guards: [
      ...[...SYSTEM_CREDENTIALS, ...keyFiles, ...sockets].flatMap((path) => guard('hidden', path)),
      ...inHomes.flatMap(({ guards }) => guards),
    ],
  };
}
