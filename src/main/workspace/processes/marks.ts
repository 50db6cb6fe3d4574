// Finds all that a command has started, by a mark that every descendant inherits, even one that leaves its session.
// On Linux the mark is the limit on file locks, which the kernel has not enforced since 2.4: unlike the environment,
// a daemon neither clears nor overwrites it. Elsewhere, and for a program that no shell starts, it is a variable.
import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

export const HAS_PROC = process.platform === 'linux';

const FEW_FORKS = 1000;

export const newMark = (): string => String(randomInt(10 ** 14, 2 * 10 ** 14));

/** A line of sh that marks its shell. The limit's flag is -x in bash, and -w in dash. */
export const setMark = (mark: string): string =>
  HAS_PROC ? `{ ulimit -Sx ${mark} || ulimit -Sw ${mark}; } 2>/dev/null` : `export CLEW_MARK=${mark}`;

/** A line of sh that prints the ids of the processes with the mark `$1`. */
export const LIST_MARKED = HAS_PROC
  ? 'grep -ls -e "^Max file locks  *$1 " -e "CLEW_MARK=$1" /proc/[0-9]*/limits /proc/[0-9]*/environ | cut -d/ -f3'
  : `ps axeww -o pid= -o command= | awk "/CLEW_MAR[K]=$1/ { print \\$1 }"`;

/** '' for a process that is gone, or is hidden from this user. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

/** What the descriptor is open on, such as `pipe:[123]`. '' if it is closed. */
export function openFile(pid: number, fd: number | string): string {
  try {
    return readlinkSync(`/proc/${pid}/fd/${fd}`);
  } catch {
    return '';
  }
}

/** A process that has ended stays as a zombie until it is reaped, which in a container may be never. */
function hasEnded(pid: number): boolean {
  const status = readProc(pid, 'status');
  // A first thread that has left before the others shows as a zombie too.
  return status === '' || (/^State:\s+[ZX]/m.test(status) && /^Threads:\s+[01]$/m.test(status));
}

export const bearsMark = (pid: number, mark: string): boolean =>
  readProc(pid, 'limits').includes(` ${mark} `) && !hasEnded(pid);

/** How many processes and threads the system has begun. */
export const forkCount = (): number =>
  Number(/^processes (\d+)/m.exec(readFileSync('/proc/stat', 'latin1'))?.[1]);

/** The first process to bear a mark, and the count before it. */
export interface Origin {
  pid: number;
  forks: number;
}

/** Ids rise until they wrap round, and a few forks cannot take them all the way round. */
function processesSince({ pid, forks }: Origin): number[] {
  const all = readdirSync('/proc').map(Number);
  const latest = Number(readFileSync('/proc/loadavg', 'latin1').split(' ')[4]);
  const lowest = latest >= pid && forkCount() - forks < FEW_FORKS ? pid : undefined;
  return all.filter((id) => (lowest === undefined ? id > 0 : lowest <= id && id <= latest));
}

/** It looks until no process is new, since one may fork and exit while the others are read. */
export function markedInProc(mark: string, origin: Origin): number[] {
  const seen = new Set<number>();
  const found: number[] = [];
  for (;;) {
    const unseen = processesSince(origin).filter((pid) => !seen.has(pid));
    for (const pid of unseen) seen.add(pid);
    found.push(...unseen.filter((pid) => bearsMark(pid, mark)));
    if (unseen.length === 0 || found.length > 0) return found;
  }
}
