// Runs other makers' programs where they can reach nothing but loopback.
import { spawnSync } from 'node:child_process';
import { handOver } from './hand-over.mjs';

/** Arguments of `unshare`, to be followed by a command. The user stays who they are, and needs no privilege. */
const LOOPBACK_ONLY = [
  ...['--map-current-user', '--keep-caps', '--net'],
  ...['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'],
];

export function checkIsolation() {
  const { status, stderr, error } = spawnSync('unshare', [...LOOPBACK_ONLY, 'true'], { encoding: 'utf8' });
  if (status === 0) return;
  throw new Error(
    `This needs Linux, with \`unshare\`, \`ip\` and user namespaces: ${error?.message ?? stderr.trim()}`,
  );
}

/**
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} env
 */
export const handOverInIsolation = (command, env) => handOver('unshare', [...LOOPBACK_ONLY, ...command], env);
