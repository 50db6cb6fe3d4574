// Virtual X displays. Windows on one display take keyboard focus from each other, so each worker has its own.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import which from 'which';

export const CAN_START_DISPLAYS = process.platform === 'linux' && !!which.sync('Xvfb', { nothrow: true });

export async function startDisplay(size: string) {
  // Without -noreset it starts over whenever its last client leaves, and may refuse the next.
  const server = spawn('Xvfb', ['-displayfd', '1', '-noreset', '-screen', '0', `${size}x24`], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  for await (const number of createInterface(server.stdout))
    return { name: `:${number}`, stop: () => void server.kill() };
  throw new Error('Xvfb ended before it had opened a display.');
}
