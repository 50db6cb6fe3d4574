// Ends Clew's programs if Clew dies, even by SIGKILL. On Windows, Node's job object does that.
import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';
import { LIST_MARKED, newMark } from './marks.ts';

/**
 * Each line of input is the full list of programs, and then of marks. Input ends when Clew does. A program is frozen first,
 * so that its descendants can still be traced, and is then killed with them and with its process group.
 * What is left and bears a mark has a second to leave. It is then killed until no more is found, in case it forks.
 */
const SCRIPT = `
end() { kill -STOP "$1"; for child in $(pgrep -P "$1"); do end "$child"; done; kill -9 "-$1" "$1"; }
marked() { ${LIST_MARKED}; }
while read -r line; do last=$line; done
for program in \${last%;*}; do end "$program"; done
for signal in TERM 0 0 0 0 KILL KILL KILL; do
  found=$(for mark in \${last#*;}; do marked "$mark"; done)
  [ -n "$found" ] || break
  kill -s $signal $found
  sleep 0.2
done`;

export class Watchdog {
  readonly #programs = new Set<number>();
  readonly #marks = new Set<string>();
  readonly #lastingMark = newMark();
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

  /** Variables for a program whose daemons are not followed, and are ended only when Clew is. */
  markUntilTheEnd(): { CLEW_MARK: string } {
    this.watchMark(this.#lastingMark);
    return { CLEW_MARK: this.#lastingMark };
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
