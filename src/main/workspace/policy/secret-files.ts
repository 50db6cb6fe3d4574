// Which files hold secrets, going by their names.
import { parse, sep } from 'node:path';
import ignore from 'ignore';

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

const inFolders = SECRET_FILES.filter((pattern) => pattern.includes('/'));
const BY_FOLDER = ignore().add(inFolders.map((pattern) => `**/${pattern}`));
// Matched against the name alone, since `.env` is often a Python environment and `credentials` a package.
const BY_NAME = ignore().add(SECRET_FILES.filter((pattern) => !inFolders.includes(pattern)));
const HARMLESS = ignore().add(NOT_SECRET);

/** A process's variables, as Linux shows them. */
const ENVIRONMENT = /^\/proc\/.*\/environ$/;

export function isSecretFile(path: string): boolean {
  const parts = path
    .slice(parse(path).root.length)
    .split(sep)
    .filter((part) => !/^\.*$/.test(part));
  const name = parts.at(-1);
  if (name === undefined || HARMLESS.ignores(name)) return false;
  return BY_NAME.ignores(name) || BY_FOLDER.ignores(parts.join('/')) || ENVIRONMENT.test(path);
}
