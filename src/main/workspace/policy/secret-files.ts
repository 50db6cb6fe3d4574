// Which files hold secrets, going by their names.
import { basename, dirname, join, sep } from 'node:path';

/** In gitignore's syntax. Each matches at any depth. */
export const SECRET_FILES: readonly string[] = [
  ...['.env', '.env.*', '*.env', '.envrc', '.dev.vars', '*.tfvars', '*.tfvars.json', '*.tfstate'],
  ...['*.pem', '*.key', '*.p12', '*.pfx', '*.p8', '*.jks', '*.keystore', '*.ppk', '*.kdbx'],
  ...['id_rsa*', 'id_dsa*', 'id_ecdsa*', 'id_ed25519*'],
  ...['.netrc', '_netrc', '.npmrc', '.pypirc', '.pgpass', '.htpasswd', '.git-credentials', '.vault-token'],
  ...['credentials', 'credentials.{json,toml,yml,yaml,ini,xml,csv}', '.credentials.json'],
  ...['secret{,s}.{json,toml,yml,yaml,ini,properties}', '.secrets'],
  ...['client_secret*.json', 'service{-,_,}account*.json'],
  ...['.ssh/*', '.gnupg/*', '.aws/*', '.azure/*', '.kube/config', '.docker/config.json'],
  ...[
    '.config/gcloud/*',
    '.config/gh/hosts.yml',
    '.codex/auth.json',
    'opencode/auth.json',
    'oauth_creds.json',
  ],
].flatMap(withoutBraces);

/** Templates and public halves, which are named like secrets. */
export const NOT_SECRET: readonly string[] = [
  '*.{example,sample,template,dist,pub}',
  '{example,sample}.env',
  '.env.*.{ts,js}',
].flatMap(withoutBraces);

/** gitignore has no braces. */
function withoutBraces(pattern: string): string[] {
  const [braces, choices] = /\{(.*?)\}/.exec(pattern) ?? [];
  if (braces === undefined || choices === undefined) return [pattern];
  return choices.split(',').flatMap((choice) => withoutBraces(pattern.replace(braces, choice)));
}

/** One expression, since every file of a project is tested against it. */
function endingIn(patterns: readonly string[]): RegExp {
  const sources = patterns.map((pattern) => RegExp.escape(pattern).replaceAll('\\*', '.*'));
  return new RegExp(`(?:^|/)(?:${sources.join('|')})$`, 'is');
}

const inFolders = SECRET_FILES.filter((pattern) => pattern.includes('/'));
const BY_FOLDER = endingIn(inFolders);
// Matched against the name alone, since `.env` is often a Python environment and `credentials` a package.
const BY_NAME = endingIn(SECRET_FILES.filter((pattern) => !inFolders.includes(pattern)));
const HARMLESS = endingIn(NOT_SECRET);

/** A process's variables, as Linux shows them. */
const ENVIRONMENT = /^\/proc\/.*\/environ$/;

export function isSecretFile(path: string): boolean {
  const name = basename(path);
  if (HARMLESS.test(name)) return false;
  return BY_NAME.test(name) || BY_FOLDER.test(path.replaceAll(sep, '/')) || ENVIRONMENT.test(path);
}

/** Any folder that `BY_FOLDER` or `ENVIRONMENT` could match a file of. */
const TELLING_FOLDER = new RegExp(
  `(?:^|/)(?:proc|${inFolders.map((pattern) => RegExp.escape(dirname(pattern))).join('|')})(?:/|$)`,
  'i',
);

/** The paths of those that are secret. In most folders the name alone decides, which is quicker to test. */
export function secretFilesIn(folder: string, names: string[]): string[] {
  const isPlain = !TELLING_FOLDER.test(folder.replaceAll(sep, '/'));
  return (isPlain ? names.filter((name) => BY_NAME.test(name)) : names)
    .map((name) => join(folder, name))
    .filter(isSecretFile);
}
