// Ends Clew's programs if Clew dies, even by SIGKILL. On Windows, Node's job object does that.
import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';

/**
 * Each line of input is the full list of programs. Input ends when Clew does. A program is frozen first,
 * so that its descendants can still be traced, and is then killed with them and with its process group.
 */
const SCRIPT = `
end() { kill -STOP "$1"; for child in $(pgrep -P "$1"); do end "$child"; done; kill -9 "-$1" "$1"; }
while read -r line; do programs=$line; done
for program in $programs; do end "$program"; done`;

export class Watchdog {
  readonly #programs = new Set<number>();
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

  #report(): void {
    this.start().write(`${[...this.#programs].join(' ')}\n`);
  }
}
