// The TCP ports that processes listen on.
import { readdirSync, readlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { HAS_PROC, readProc } from './marks.ts';
import { outputsOf, startProgram } from './start-program.ts';

const LISTENING = '0A';

export interface ListeningSocket {
  /** As the kernel writes it: in hexadecimal, by 32-bit words in the machine's byte order. */
  address: string;
  port: number;
  inode: string;
}

/** All that listen in the process's network, which in a sandbox is not Clew's. See proc_net(5). */
export const listeningSockets = (pid: number): ListeningSocket[] =>
  ['net/tcp', 'net/tcp6']
    .flatMap((table) => readProc(pid, table).split('\n'))
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , , state]) => state === LISTENING)
    .map(([, local = '', , , , , , , , inode = '']) => {
      const [address = '', port = ''] = local.split(':');
      return { address, port: parseInt(port, 16), inode };
    });

/** A process may end, or close a file, at any moment. */
function orNone(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

const openFiles = (pid: number) =>
  orNone(() => readdirSync(`/proc/${pid}/fd`)).flatMap((fd) =>
    orNone(() => [readlinkSync(`/proc/${pid}/fd/${fd}`)]),
  );

function portsInProc(pids: number[]): number[] {
  const open = new Set(pids.flatMap(openFiles));
  const [first] = pids;
  if (first === undefined || !open.values().some((file) => file.startsWith('socket:'))) return [];
  return listeningSockets(first).flatMap(({ port, inode }) => (open.has(`socket:[${inode}]`) ? port : []));
}

async function portsByLsof(pids: number[]): Promise<number[]> {
  const args = ['-nP', '-a', '-p', pids.join(), '-iTCP', '-sTCP:LISTEN', '-Fn'];
  const names = await text(outputsOf(startProgram('/usr/sbin/lsof', args, {})).stdout);
  return Array.from(names.matchAll(/^n.*:(\d+)$/gm), ([, port]) => Number(port));
}

export async function portsOf(pids: number[]): Promise<number[]> {
  if (pids.length === 0) return [];
  const ports = HAS_PROC ? portsInProc(pids) : await portsByLsof(pids);
  return [...new Set(ports)].sort((a, b) => a - b);
}
