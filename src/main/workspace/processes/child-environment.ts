import { KEY_VARIABLES, type Environment } from '../../store/settings/providers.ts';

// With the first of these, any Electron app that a command starts would run as plain Node.
const WITHHELD = new Set(['ELECTRON_RUN_AS_NODE', 'ELECTRON_RENDERER_URL', ...KEY_VARIABLES]);

/** The environment for a program that Clew starts: the user's, with no provider key but those in `keys`. */
export const childEnvironment = (env: Environment, keys: readonly string[] = []): Environment =>
  Object.fromEntries(
    Object.entries(env).filter(
      ([name]) => !WITHHELD.has(name.toUpperCase()) || keys.includes(name.toUpperCase()),
    ),
  );
