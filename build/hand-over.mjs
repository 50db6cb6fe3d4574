import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { ensureElectron } from './electron.mjs';

/**
 * Runs a program in this process's place: same streams, same signals, same exit code.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
export function handOver(program, args, env) {
  const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    // On Windows the console tells the child itself, and `kill` would end it before it has saved.
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  }
  child.on('error', (error) => {
    console.error(`Could not start ${program}: ${error.message}`);
    process.exit(1);
  });
  child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}

/**
 * Runs a script on the Node inside Electron, which is the one Clew's native modules support.
 * @param {string[]} args
 */
export async function handOverToElectronNode(args) {
  const { binary } = await ensureElectron();
  handOver(binary, args, { ELECTRON_RUN_AS_NODE: '1' });
}
