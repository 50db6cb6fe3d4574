// The whole core in this process, on a sandbox.
import { test as base } from 'vitest';
import type { Clock } from '../../shared/clock.ts';
import { WINDOW_SENDER } from '../conversation/turn/sender.ts';
import { openHome, type Home } from '../home/open-home.ts';
import { createSandbox } from './sandbox.ts';

export { expect } from 'vitest';
export { gate } from './model-server.ts';

/** Real timers for the short waits inside Clew; those of a second or more fire only on `advance`. */
export function testClock(start = '2026-06-01T12:00:00.000Z') {
  let now = Date.parse(start);
  const waiting = new Set<{ at: number; callback: () => void }>();
  return {
    now: () => new Date(now++),
    after(ms, callback) {
      if (ms < 1000) {
        const timer = setTimeout(callback, ms);
        return () => clearTimeout(timer);
      }
      const entry = { at: now + ms, callback };
      waiting.add(entry);
      return () => void waiting.delete(entry);
    },
    advance(ms: number) {
      now += ms;
      for (const entry of [...waiting]) if (entry.at <= now && waiting.delete(entry)) entry.callback();
    },
  } satisfies Clock & { advance(ms: number): void };
}

export async function createWorld() {
  const sandbox = await createSandbox();
  sandbox.connectModel();
  const clock = testClock();
  const homes: Home[] = [];
  /** Another opening of the same home, as a second process or a restart would have. */
  const reopen = (env = {}) => homes[homes.push(openHome({ env: { ...sandbox.env, ...env }, clock })) - 1];
  const core = reopen();
  const options = {
    agent: 'assistant',
    model: null,
    effort: 'default',
    mode: 'allow_all',
    project: sandbox.project,
  } as const;

  /** Sends a message, and resolves once it is on disk. */
  const send = (text: string, { thread = null, via = core, sender = {}, attachments = [], ...rest } = {}) =>
    via.turns.send({
      thread_id: thread,
      prompt: { text, attachments },
      options: { ...options, ...rest },
      sender: { ...WINDOW_SENDER, ...sender },
    });

  return {
    ...sandbox,
    clock,
    core,
    reopen,
    options,
    send,
    /** Runs a whole turn. */
    async say(...args: Parameters<typeof send>) {
      const { thread_id, done } = await send(...args);
      return { id: thread_id, ...(await done) };
    },
    /** The thread's visible messages. */
    messages: (id: string) =>
      core.threads.read(id, (thread) =>
        thread
          .after(0)
          .filter(({ type }) => type === 'message')
          .toArray(),
      ),
    async cleanUp() {
      for (const home of homes) await home.close();
      await sandbox.remove();
    },
  };
}

export type World = Awaited<ReturnType<typeof createWorld>>;

export const test = base.extend<{ world: World }>({
  world: async ({ task }, use) => {
    void task;
    const world = await createWorld();
    await use(world);
    await world.cleanUp();
  },
});
