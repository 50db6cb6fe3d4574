import { describe } from 'vitest';
import { readStretch, readStyles } from '../../store/blobs/stored-text.ts';
import { expect, test } from '../../testing/home.ts';
import { isRunning } from '../../testing/processes.ts';

const shell = { agent: 'shell' };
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

  test('with much output leaves a preview in the log, the whole in a blob and both ends to the model, which can page the rest', async ({
    world,
  }) => {
    world.model.reply({ call: 'shell', input: { command: 'seq 500000; exit 1' } });
    const { id } = await world.say('Count');
    const { text, full, seq } = (await world.messages(id))[2];
    expect(text.length).toBeLessThan(3000);
    expect(world.core.blobs.read(full.hash).toString().split('\n')).toHaveLength(500_002);
    expect(world.model.requests[1].messages.at(-1).content).toMatch(
      /^1\n2\n[^]{40000,50000}500000\n\n\[Exit code 1\.\]\n[^\n]*$/,
    );
    expect(world.model.requests[1].messages.at(-1).content).toContain(`in transcript message ${seq}.]`);

    world.model.reply({ call: 'transcript', input: { message: seq, offset: 20_000, limit: 2 } });
    await world.say('And the middle?', { thread: id });
    expect(world.model.requests.at(-1).messages.at(-1).content).toMatch(
      /^20000\t1999\d\n20001\t\d{5}\n\[More follows/,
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

  test.for([
    ['git commit --allow-empty', /No editor can open here.*-m/],
    ['git rebase -i --root', /No editor can open here/],
    ['"$EDITOR" notes; sh -c "$VISUAL notes"', /No editor can open here/],
    ['printf "protocol=https\\nhost=example.invalid\\n" | git credential fill', /terminal prompts disabled/],
    ['read -r secret < /dev/tty', /No such device/],
    ['read -r key <&2', /Bad file descriptor/],
  ])('that would wait for a person fails at once, and says why: %s', async ([command, why], { world }) => {
    world.commit({ a: 'a\n' });
    const via = world.reopen({ EDITOR: 'sleep 600;', VISUAL: 'sleep 600;', GIT_EDITOR: 'sleep 600;' });
    const identity = 'export GIT_{AUTHOR,COMMITTER}_{NAME=A,EMAIL=a@example.invalid}';
    const { id, status } = await world.say(`${identity}; ${command}`, { ...shell, via });
    expect([status, (await world.messages(id))[1].text]).toEqual(['failed', expect.stringMatching(why)]);
  });

  test('is killed if it turns to its own output for keys, as vim does', async ({ world }) => {
    const { error } = await world.say('sleep 600 <&2', shell);
    expect(error.message).toBe('Killed, as it waits for keys, and a command has no terminal.');
  });

  test('uses no pager, and can write to /dev/stderr', async ({ world }) => {
    const via = world.reopen({ PAGER: 'sleep 600', GIT_PAGER: 'sleep 600' });
    const { id } = await world.say('echo paged | $PAGER; echo error > /dev/stderr', { ...shell, via });
    expect((await world.messages(id))[1].text).toBe('paged\nerror\n');
  });

  test('is stored and sent as a terminal leaves it, with its colours beside the text', async ({ world }) => {
    const command = String.raw`printf '10%%\r50%%\r100%%\n\033[1;31mfailed\033[0m twice\n'`;
    world.model.reply({ call: 'shell', input: { command } });
    const { id } = await world.say('Run');
    const result = { text: '100%\nfailed twice\n', styles: [[5, 11, 'red bold']] };
    expect((await world.messages(id))[2]).toMatchObject(result);
    expect(world.model.requests[1].messages.at(-1).content).toBe(result.text);
  });

  test('keeps the colours of long output, in its preview and in each part', async ({ world }) => {
    const { id } = await world.say(String.raw`printf '\033[32mé%s\033[0m ok\n' $(seq 3000)`, shell);
    const { text, styles, full, full_styles } = (await world.messages(id))[1];
    const painted = (whole, runs) =>
      runs.map(([from, to]) => Buffer.from(whole).subarray(from, to).toString());
    const inPreview = painted(text, styles);
    expect([inPreview[0], inPreview.at(-1)]).toEqual(['é1', 'é3000']);
    const rest = readStretch(world.core.blobs, full.hash, 7).text;
    expect(painted(rest, readStyles(world.core.blobs, full_styles.hash, 7, Infinity))).toEqual(
      Array.from({ length: 2999 }, (_, index) => `é${index + 2}`),
    );
  });
});
