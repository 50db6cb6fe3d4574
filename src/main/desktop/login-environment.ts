/** An app opened from the Dock or a desktop menu lacks the PATH and the keys that the user's shell sets. */
export async function adoptLoginEnvironment(): Promise<void> {
  if (process.platform === 'win32' || process.env.TERM) return;
  const { shellEnv } = await import('shell-env');
  const login = await shellEnv();
  Object.assign(process.env, { ...login, ...process.env, PATH: login.PATH ?? process.env.PATH });
}
