import assert from 'node:assert/strict';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import pidtree from 'pidtree';

const GIVE_UP_MS = 120_000;

interface Launch {
  command: [string, ...string[]];
  cwd: string;
  env: NodeJS.ProcessEnv;
  headers?: Record<string, string>;
}

/** A server on loopback that prints its address once it listens. */
export class ServerProcess implements AsyncDisposable {
  readonly #launch: Launch;
  #child: ChildProcess | undefined;
  #url = '';

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  async start(): Promise<void> {
    const { command, cwd, env } = this.#launch;
    const child = spawn(command[0], command.slice(1), { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
    this.#child = child;
    for await (const line of createInterface(child.stdout)) {
      this.#url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0] ?? '';
      if (this.#url) return void child.stdout.resume();
    }
    throw new Error(`${command.join(' ')} ended before it listened.`);
  }

  /** The whole answer, not yet decoded. With a body it is a POST. */
  ask(path: string, body?: object): Promise<Buffer> {
    const headers = { ...this.#launch.headers, 'content-type': 'application/json' };
    return new Promise((resolve, reject) => {
      request(
        this.#url + path,
        { method: body ? 'POST' : 'GET', headers, signal: AbortSignal.timeout(GIVE_UP_MS) },
        (response) => {
          const ok = (response.statusCode ?? 500) < 300;
          buffer(response).then(
            (answer) => (ok ? resolve(answer) : reject(new Error(String(answer)))),
            reject,
          );
        },
      )
        .on('error', reject)
        .end(JSON.stringify(body));
    });
  }

  /** The proportional set size of it and all it started. Linux only. */
  async megabytes(): Promise<number> {
    assert.ok(this.#child?.pid);
    const sizes = (await pidtree(this.#child.pid, { root: true })).map((pid) =>
      Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]),
    );
    return sizes.reduce((sum, size) => sum + size) / 1024;
  }

  async stop(): Promise<void> {
    if (this.#child?.kill()) await once(this.#child, 'exit');
    this.#child = undefined;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }
}
