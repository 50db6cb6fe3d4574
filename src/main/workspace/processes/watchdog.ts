// Ends Clew's programs if Clew dies, even by SIGKILL. On Windows, Node's job object does that.
import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';
import { LIST_MARKED } from './marks.ts';

/**
 * Each line of input is the full list of programs, and then of marks. Input ends when Clew does. A program is frozen first,
 * so that its descendants can still be traced, and is then killed with them and with its process group.
 * What bears a mark is killed until no more is found, in case it forks meanwhile.
 */
const SCRIPT = `
end() { kill -STOP "$1"; for child in $(pgrep -P "$1"); do end "$child"; done; kill -9 "-$1" "$1"; }
marked() { ${LIST_MARKED}; }
while read -r line; do last=$line; done
for program in \${last%;*}; do end "$program"; done
for mark in \${last#*;}; do
  for round in 1 2 3 4 5; do found=$(marked "$mark"); [ -n "$found" ] || break; kill -9 $found; done
done`;

export class Watchdog {
  readonly #programs = new Set<number>();
  readonly #marks = new Set<string>();
  #input: Writable | undefined;

  /** Starts it ahead of a program, which can then be watched from its first instant. */
  start(): Writable {
    if (this.#input) return this.#input;
    const child = spawn('/bin/sh', ['-c', SCRIPT], {
      cwd: '/',
      env: { PATH: process.env.PATH },
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    child.unref();
    // If it is lost, the next report starts another and gives it the whole list.
    const forget = () => (this.#input = undefined);
    child.on('error', forget).on('exit', forget);
    return (this.#input = child.stdin.on('error', () => undefined));
  }

  watch(pid: number): void {
    this.#programs.add(pid);
    this.#report();
  }

  release(pid: number): void {
    this.#programs.delete(pid);
    this.#report();
  }

  watchMark(mark: string): void {
    this.#marks.add(mark);
    this.#report();
  }

  releaseMark(mark: string): void {
    this.#marks.delete(mark);
    this.#report();
  }

  #report(): void {
    this.start().write(`${[...this.#programs].join(' ')};${[...this.#marks].join(' ')}\n`);
  }
}
