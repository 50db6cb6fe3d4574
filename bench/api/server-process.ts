import assert from 'node:assert/strict';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { megabytesOf } from '../memory.ts';

const GIVE_UP_MS = 120_000;

export type Answer = Buffer[];
export const textOf = (answer: Answer): string => Buffer.concat(answer).toString();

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
  ask(path: string, body?: object): Promise<Answer> {
    const headers = { ...this.#launch.headers, 'content-type': 'application/json' };
    return new Promise((resolve, reject) => {
      // As lean as can be, since whatever the client adds brings the servers' times together.
      request(
        this.#url + path,
        { method: body ? 'POST' : 'GET', headers, timeout: GIVE_UP_MS },
        (response) => {
          const chunks: Buffer[] = [];
          response.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', reject);
          response.on('end', () =>
            (response.statusCode ?? 500) < 300 ? resolve(chunks) : reject(new Error(textOf(chunks))),
          );
        },
      )
        .on('timeout', () => reject(new Error(`No answer to ${path}.`)))
        .on('error', reject)
        .end(JSON.stringify(body));
    });
  }

  megabytes(): Promise<number> {
    assert.ok(this.#child?.pid);
    return megabytesOf(this.#child.pid);
  }

  async stop(): Promise<void> {
    if (this.#child?.kill()) await once(this.#child, 'exit');
    this.#child = undefined;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }
}
