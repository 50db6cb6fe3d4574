// The TCP ports that processes listen on.
import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { listeningSockets } from './listening-sockets.ts';
import { HAS_PROC, openFile } from './marks.ts';
import { outputsOf, startProgram } from './start-program.ts';

function openFiles(pid: number): string[] {
  try {
    return readdirSync(`/proc/${pid}/fd`).map((fd) => openFile(pid, fd));
  } catch {
    // It has ended.
    return [];
  }
}

async function portsInProc(pids: number[]): Promise<number[]> {
  // Chromium lets children inherit some of Clew's own sockets.
  const open = new Set(pids.flatMap(openFiles)).difference(new Set(openFiles(process.pid)));
  const [first] = pids;
  if (first === undefined || !open.values().some((file) => file.startsWith('socket:'))) return [];
  return (await listeningSockets(first)).flatMap(({ port, inode }) =>
    open.has(`socket:[${inode}]`) ? port : [],
  );
}

async function portsByLsof(pids: number[]): Promise<number[]> {
  const args = ['-nP', '-a', '-p', pids.join(), '-iTCP', '-sTCP:LISTEN', '-Fn'];
  const names = await text(outputsOf(startProgram('/usr/sbin/lsof', args, {})).stdout);
  return Array.from(names.matchAll(/^n.*:(\d+)$/gm), ([, port]) => Number(port));
}

export async function portsOf(pids: number[]): Promise<number[]> {
  if (pids.length === 0) return [];
  const ports = await (HAS_PROC ? portsInProc(pids) : portsByLsof(pids));
  return [...new Set(ports)].sort((a, b) => a - b);
}
