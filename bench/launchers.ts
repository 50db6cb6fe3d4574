import { join } from 'node:path';

export const BUILT_CLI = join(import.meta.dirname, '../out/main/cli.cjs');

/** Scripts that do only what no implementation could leave out. */
export const FLOORS = {
  checkLogs: join(import.meta.dirname, 'floors/check-logs.cjs'),
  bareTurn: join(import.meta.dirname, 'floors/bare-turn.cjs'),
  bareServer: join(import.meta.dirname, 'floors/bare-server.cjs'),
};

/** `clew` as npm installs it, or a script started in the same way. */
export const throughLauncher = (
  launcher: 'clew' | 'electron-node',
  ...args: string[]
): [string, ...string[]] => ['node', join(import.meta.dirname, `../build/${launcher}.mjs`), ...args];
