import { existsSync, readFileSync } from 'node:fs';
import { describe } from 'vitest';
import { expect, test } from '../../testing/home.ts';

const shell = { agent: 'shell' };
/** A killed orphan stays a zombie where nothing reaps it. */
const isRunning = (pid) =>
  existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
const liveOutput = (world, id) => world.core.turns.running(id)?.live?.calls[0]?.output ?? '';

describe.skipIf(process.platform !== 'linux')('a command', () => {
  test('runs in the project with no model, and its output is stored in order', async ({ world }) => {
    const { id, status, error } = await world.say('pwd; echo oops >&2; echo last; exit 3', shell);
    expect({ status, error }).toEqual({
      status: 'failed',
      error: { code: 'command_failed', message: 'Exit code 3.' },
    });
    expect((await world.messages(id))[1]).toMatchObject({
      text: `${world.project}\noops\nlast\n`,
      command: { exit_code: 3 },
    });
    expect(world.model.requests).toEqual([]);

    await world.say('What happened?', { thread: id });
    expect(JSON.stringify(world.model.requests[0].messages)).toMatch(
      /ran this command.*exited with 3.*oops.*What happened/,
    );
  });

  test('does not inherit provider keys', async ({ world }) => {
    const via = world.reopen({
      ANTHROPIC_API_KEY: 'sk-one',
      GEMINI_API_KEY: 'sk-two',
      ELECTRON_RUN_AS_NODE: '1',
      MINE: 'kept',
    });
    const [, { text }] = await world.messages((await world.say('env', { ...shell, via })).id);
    expect(text).toContain('MINE=kept');
    expect(text).not.toMatch(/sk-one|sk-two|ELECTRON_RUN_AS_NODE/);
  });

  test('with much output leaves a preview in the log, the whole in a blob and both ends to the model', async ({
    world,
  }) => {
    world.model.reply({ call: 'shell', input: { command: 'seq 500000; exit 1' } });
    const { id } = await world.say('Count');
    const { text, full } = (await world.messages(id))[2];
    expect(text.length).toBeLessThan(3000);
    expect(world.core.blobs.read(full.hash).toString().split('\n')).toHaveLength(500_002);
    expect(world.model.requests[1].messages.at(-1).content).toMatch(
      /^1\n2\n[^]{40000,50000}500000\n\n\[Exit code 1\.\]$/,
    );
  });

  test('shows output live, and Stop kills all it started', async ({ world }) => {
    const { thread_id, done } = await world.send(
      'sleep 600 & echo $!; setsid sleep 600 & echo $!; (sleep 600 & echo $!); wait',
      shell,
    );
    await expect.poll(() => liveOutput(world, thread_id)).toMatch(/^(\d+\n){3}$/);
    const pids = liveOutput(world, thread_id).trim().split('\n');
    expect(pids.filter(isRunning)).toHaveLength(3);
    world.core.turns.stop(thread_id);
    expect((await done).status).toBe('stopped');
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  });

  test("is killed at the model's time limit", async ({ world }) => {
    world.model.reply({ call: 'shell', input: { command: 'echo waiting; sleep 600', timeout_seconds: 5 } });
    const { thread_id, done } = await world.send('Wait');
    await expect.poll(() => liveOutput(world, thread_id)).toBe('waiting\n');
    world.clock.advance(5000);
    expect((await done).status).toBe('completed');
    expect(world.model.requests[1].messages.at(-1).content).toContain('Killed at the time limit of 5 s.');
  });

  test('may leave a server running without holding up the turn', async ({ world }) => {
    const { id, status } = await world.say('sleep 600 & echo $!', shell);
    const pid = Number((await world.messages(id))[1].text);
    expect([status, isRunning(pid)]).toEqual(['completed', true]);
    process.kill(pid);
  });
});
