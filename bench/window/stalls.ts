// How long the main process's event loop is held up, timed from inside it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunningApp } from './running-app.ts';

const KNOWN_STALL_MS = 40;
/** The monitor counts from its first tick, and hears of a stall at the tick after it. */
const TICKS_MS = 10;

export class StallMeter implements Disposable {
  readonly #inspector: WebSocket;

  private constructor(inspector: WebSocket) {
    this.#inspector = inspector;
  }

  /** Fails unless it can see a stall that it causes itself. */
  static async attach(app: RunningApp): Promise<StallMeter> {
    const meter = new StallMeter(new WebSocket(await app.inspectMain()));
    await once(meter.#inspector, 'open');
    const spin = `for (const end = performance.now() + ${KNOWN_STALL_MS}; performance.now() < end; );`;
    assert.ok((await meter.longestDuring(() => meter.#evaluate(spin))) >= KNOWN_STALL_MS);
    return meter;
  }

  /** The longest gap between the ticks of a 1 ms timer, which includes any wait for a core. */
  async longestDuring(work: () => Promise<unknown>): Promise<number> {
    await this.#evaluate(`
      globalThis.delays = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 1 });
      delays.enable()`);
    await sleep(TICKS_MS);
    await work();
    await sleep(TICKS_MS);
    return Number(await this.#evaluate('delays.disable(), delays.max / 1e6'));
  }

  [Symbol.dispose](): void {
    this.#inspector.close();
  }

  async #evaluate(expression: string): Promise<unknown> {
    this.#inspector.send(JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } }));
    const [{ data }] = await once(this.#inspector, 'message');
    const { result, exceptionDetails } = JSON.parse(data).result;
    assert.equal(exceptionDetails, undefined);
    return result.value;
  }
}
