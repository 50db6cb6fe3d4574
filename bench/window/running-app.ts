// An Electron app started as a user starts it. Nothing is attached to it until it has painted.
import assert from 'node:assert/strict';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Browser, type Page } from '@playwright/test';

export const CLEW_APP = join(import.meta.dirname, '../..');
const PROBE = readFileSync(join(import.meta.dirname, 'page/probe.js'), 'utf8');
/** Long enough to have painted, and for what an app loads when idle. */
const UNDISTURBED_MS = 3500;
const FIRST_PAINT = `new Promise((resolve) => new PerformanceObserver((list) => {
  for (const paint of list.getEntriesByName('first-contentful-paint')) resolve(performance.timeOrigin + paint.startTime);
}).observe({ type: 'paint', buffered: true }))`;

/** That of the next debugger to say that it listens. */
async function nextAddress({ stderr }: ChildProcess): Promise<string> {
  assert.ok(stderr);
  let address: string | undefined;
  for await (const line of createInterface(stderr))
    if ((address = /ws:\/\/127\.0\.0\.1\S+/.exec(line)?.[0])) break;
  assert.ok(address, 'Electron has ended.');
  stderr.resume();
  return address;
}

export class RunningApp implements AsyncDisposable {
  readonly page: Page;
  readonly pages: Page[];
  /** From the start of the process to the first frame with content. */
  readonly paintedAfterMs: number;
  readonly #child: ChildProcess;
  readonly #browser: Browser;

  private constructor(child: ChildProcess, browser: Browser, page: Page, paintedAfterMs: number) {
    this.#child = child;
    this.#browser = browser;
    this.page = page;
    this.pages = browser.contexts().flatMap((context) => context.pages());
    this.paintedAfterMs = paintedAfterMs;
  }

  static async start(app: string, env: NodeJS.ProcessEnv): Promise<RunningApp> {
    const args = [
      app,
      '--remote-debugging-port=0',
      '--inspect-port=0',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ];
    const started = Date.now();
    const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    const address = await nextAddress(child);
    await sleep(UNDISTURBED_MS);

    const browser = await chromium.connectOverCDP(address);
    const pages = browser.contexts().flatMap((context) => context.pages());
    const origins = await Promise.all(pages.map((page) => page.evaluate<number>('performance.timeOrigin')));
    const page = pages[origins.indexOf(Math.min(...origins))];
    assert.ok(page);
    for (const each of pages) await each.evaluate(PROBE);
    return new RunningApp(child, browser, page, (await page.evaluate<number>(FIRST_PAINT)) - started);
  }

  get pid(): number {
    assert.ok(this.#child.pid);
    return this.#child.pid;
  }

  /** Starts Node's inspector in the main process, and resolves to its address. */
  inspectMain(): Promise<string> {
    this.#child.kill('SIGUSR1');
    return nextAddress(this.#child);
  }

  /** The time from the input that `act` gives to the first painted frame in which the selector shows the text. */
  async time(
    event: 'keydown' | 'click',
    selector: string,
    text: string,
    act: () => Promise<unknown>,
  ): Promise<number> {
    await this.page.evaluate(`probe.arm(...${JSON.stringify([event, selector, text])})`);
    await act();
    return this.page.evaluate<number>('probe.result');
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#browser.close();
    if (this.#child.kill()) await once(this.#child, 'exit');
  }
}
