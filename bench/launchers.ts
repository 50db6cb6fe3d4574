import { join } from 'node:path';

export const BUILT_CLI = join(import.meta.dirname, '../out/main/cli.cjs');

/** Scripts that do only what no implementation could leave out. */
export const FLOORS = {
  checkLogs: join(import.meta.dirname, 'floors/check-logs.cjs'),
  bareTurn: join(import.meta.dirname, 'floors/bare-turn.cjs'),
  bareServer: join(import.meta.dirname, 'floors/bare-server.cjs'),
};

type Command = [string, ...string[]];

/** `clew` as npm installs it. The packaged app has the same script. */
export const clewCommand = (...args: string[]): Command => [
  join(import.meta.dirname, '../bin/clew'),
  ...args,
];

/** `clew` on Windows, or where the install script did not run. */
export const throughNode = (...args: string[]): Command => [
  'node',
  join(import.meta.dirname, '../build/clew.mjs'),
  ...args,
];

/** A script on Clew's runtime. */
export const onElectron = (...args: string[]): Command => [
  'env',
  'ELECTRON_RUN_AS_NODE=1',
  process.execPath,
  ...args,
];
