// The names of files that hold secrets, as patterns that git and other programs can be given too.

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
