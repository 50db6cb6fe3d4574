// Background programs, through whole turns.
import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { PROGRAMS_OF_THREAD } from '../../shared/limits.ts';
import { listFolder } from '../disk/folders.ts';
import { expect, gate, test } from '../testing/home.ts';
import { isRunning } from '../testing/processes.ts';
import { HEARTBEAT_MS } from '../workspace/checkpoints/ownership/running.ts';
import { archiveThread } from './archive-thread.ts';
import { deleteThread } from './delete-thread.ts';
import { eraseRewound } from './rewind/erase.ts';
import { previewRewind } from './rewind/preview.ts';
import { exists, lastChanges, pathsOf, rewind, run, shell, write } from './rewind/testing/work.ts';
import { startProgram } from './start-program.ts';
import { recoverIfCrashed } from './turn/recover.ts';

const SERVER = `require('net').createServer().listen(0, '127.0.0.1', function () { console.log('port', this.address().port) })`;
const DAEMON = '(setsid env -i sleep 600 >/dev/null 2>&1 & echo $!)';

const inBackground = (command) => ({ call: 'shell', input: { command, background: true } });
const lastSent = (world) => world.model.requests.at(-1).messages.at(-1).content;
const ends = (world, id) => world.events(id).filter(({ type }) => type === 'program_end');
const because = ({ kept }) => Object.fromEntries(kept.map((file) => [file.path, file.because]));
const logOf = (program) => program.log.tail(1000).text;
const lastOutput = async (world, id) => (await world.messages(id)).at(-1).text;

/** A line of shell that waits until `go` is called. */
function held(world, name = 'go') {
  return {
    wait: `until [ -e '${join(world.root, name)}' ]; do sleep 0.02; done`,
    go: () => world.write({ [`../${name}`]: '' }),
  };
}

/** Has the assistant make one call, and resolves to its result. */
async function use(world, thread, call, input = {}, rest = {}) {
  world.model.reply({ call, input });
  await world.say('Go on', { thread, ...rest });
  return world.model.requests.at(-1).messages.findLast(({ role }) => role === 'tool').content;
}

describe.skipIf(process.platform !== 'linux')('a background program', () => {
  test('is started, awaited, listed with its port and stopped by the agent', async ({ world }) => {
    world.model.reply(inBackground(`ELECTRON_RUN_AS_NODE=1 '${process.execPath}' -e "${SERVER}"`));
    const { id, status } = await world.say('Serve');
    const [program] = world.core.programs.running(id);
    expect([status, lastSent(world)]).toEqual([
      'completed',
      expect.stringContaining(`as program ${program.id}.`),
    ]);

    const read = await use(world, id, 'read_program', { id: program.id, until: 'port ' });
    const [, port] = /\n1\tport (\d+)$/.exec(read);
    expect(await use(world, id, 'list_programs')).toContain(
      `is running, and the user reaches it on localhost port ${port}.`,
    );
    expect(await use(world, null, 'stop_program', { id: program.id })).toContain(
      'This thread has no program',
    );
    expect(await use(world, id, 'stop_program', { id: program.id }, { mode: 'plan' })).toContain('Denied');
    expect(await use(world, id, 'stop_program', { id: program.id })).toContain('was stopped by the agent.');
    expect(ends(world, id)).toMatchObject([{ program: program.id, stopped_by: 'agent' }]);
  });

  test('of a Clew that was killed is logged as ended, once, and that of a live one is not', async ({
    world,
  }) => {
    const { wait, go } = held(world);
    const id = await run(world, `${wait} &`);
    await use(world, id, 'shell', { command: 'sleep 600', background: true });
    await use(world, id, 'shell', { command: 'sleep 601 &' });
    go();
    await expect.poll(() => ends(world, id)).toHaveLength(1);
    await world.say('From a second process', { thread: id, via: world.reopen() });
    expect(ends(world, id)).toHaveLength(1);

    // A copy has the files and none of the locks, as after a kill.
    const CLEW_HOME = join(world.root, 'copy');
    for (const part of ['threads', 'sessions', 'locks'])
      cpSync(join(world.home, part), join(CLEW_HOME, part), {
        recursive: true,
        filter: (path) => !path.includes('.tmp'),
      });
    cpSync(join(world.home, 'settings.json'), join(CLEW_HOME, 'settings.json'));
    const copy = world.reopen({ CLEW_HOME });
    const ended = () =>
      copy.threads.read(id, (thread) =>
        thread
          .after(0)
          .flatMap(({ stopped_by, command }) => (stopped_by === 'clew' ? [command] : []))
          .toArray()
          .sort(),
      );
    await recoverIfCrashed(copy, id);
    expect(await ended()).toEqual(['sleep 600', 'sleep 601 &']);
    await world.say('Well?', { thread: id, via: copy });
    expect(JSON.stringify(lastSent(world))).toContain('(sleep 600) ended with Clew');
    expect([await ended(), listFolder(join(CLEW_HOME, 'locks/programs'))]).toEqual([
      ['sleep 600', 'sleep 601 &'],
      [],
    ]);

    await world.core.programs.stopAll('user');
    await expect.poll(() => listFolder(join(world.home, 'locks/programs'))).toEqual([]);
  });

  test('that ends between turns is logged, starts no turn, and is in the next request', async ({ world }) => {
    const { wait, go } = held(world);
    world.write({ '.env': 'API_TOKEN=correct-horse-battery-staple\n' });
    const id = await run(world, `${wait}; cat .env; exit 3 &`);
    go();
    await expect.poll(() => ends(world, id)).toMatchObject([{ exit_code: 3 }]);
    expect(world.model.requests).toEqual([]);
    await world.say('Well?', { thread: id });
    const sent = JSON.stringify(lastSent(world));
    expect(sent).toMatch(/went on in the background.*exited with code 3.*API_TOKEN=.*Well\?/);
    expect(sent + JSON.stringify(world.events(id)) + logOf(world.core.programs.of(id)[0])).not.toContain(
      'horse',
    );
  });

  test('that ends during a reply is told after that reply’s results', async ({ world }) => {
    const { wait, go } = held(world);
    const id = await run(world, `${wait} &`);
    const reply = gate();
    world.model.reply(reply, shell('echo hi'));
    const { done } = await world.send('Go', { thread: id });
    await expect.poll(() => world.model.requests).toHaveLength(1);
    go();
    await world.core.programs.of(id)[0].ended;
    reply.open();
    await done;
    expect(world.model.requests[1].messages.slice(-2)).toMatchObject([
      { role: 'tool', content: 'hi\n' },
      { role: 'user', content: expect.stringContaining('exited with code 0') },
    ]);
  });

  test('is waited for until it ends, the time is up or the user speaks', async ({ world }) => {
    const { wait, go } = held(world);
    const id = await run(world, `${wait}; echo built &`);
    const input = { id: world.core.programs.of(id)[0].id, wait_seconds: 600 };
    async function waiting() {
      world.model.reply({ call: 'read_program', input });
      const { done } = await world.send('Wait', { thread: id });
      await expect.poll(() => world.core.turns.running(id).live.calls).toHaveLength(1);
      return async () => (
        await done,
        (await world.messages(id)).findLast(({ role }) => role === 'tool').text
      );
    }
    const timedOut = await waiting();
    await expect.poll(() => (world.clock.advance(600_000), world.core.turns.running(id))).toBeUndefined();
    expect(await timedOut()).toMatch(/^\[Waited 600 s.\]\n.* is running/);
    const interrupted = await waiting();
    await world.send('Never mind', { thread: id });
    expect(await interrupted()).toContain('the user has sent a message');
    const ended = await waiting();
    go();
    expect(await ended()).toMatch(/exited with code 0.\n1\tbuilt$/);
  });

  test('can be a running command that the user sends there, which has no time limit then', async ({
    world,
  }) => {
    const { wait, go } = held(world);
    world.model.reply(shell(`echo before; ${wait}; echo after`));
    const { thread_id: id, done } = await world.send('Build');
    await expect
      .poll(() => world.core.turns.running(id).live.calls[0])
      .toMatchObject({
        screen: { text: 'before\n' },
        started_at: expect.any(String),
      });
    world.core.programs.sendToBackground(id);
    await done;
    expect(lastSent(world)).toMatch(/^before\n\n\[The user let it go on in the background/);
    world.clock.advance(3_600_000);
    go();
    await expect.poll(() => ends(world, id)).toMatchObject([{ exit_code: 0, output: 'before\nafter\n' }]);
  });

  test('is started by the user as a turn of its own, or beside a turn that is running', async ({ world }) => {
    const { core, options } = world;
    const id = await startProgram(core, null, 'sleep 600', options);
    await core.turns.running(id)?.done;
    const reply = gate();
    world.model.reply(reply, shell('echo hi'));
    const { done } = await world.send('Go', { thread: id });
    await expect.poll(() => world.model.requests).toHaveLength(1);
    await startProgram(core, id, 'pwd; exit 2', options);
    await core.programs.of(id)[1].ended;
    reply.open();
    await done;
    expect(core.programs.running(id)).toMatchObject([{ name: 'sleep 600' }]);
    expect(ends(world, id)).toMatchObject([{ exit_code: 2, output: `${world.project}\n` }]);
    expect(await lastOutput(world, id)).toBe('Done.');
  });

  test('is whatever a command leaves running, but not a helper that follows it at once', async ({
    world,
  }) => {
    const { wait, go } = held(world);
    const id = await run(world, 'echo tee > >(cat)');
    expect([await lastOutput(world, id), world.core.programs.of(id)]).toEqual(['tee\n', []]);
    await run(world, `(${wait}; echo later) & echo now`, id);
    expect((await world.messages(id)).at(-1)).toMatchObject({ text: 'now\n', command: { exit_code: 0 } });
    go();
    await expect.poll(() => ends(world, id)).toMatchObject([{ exit_code: null, output: 'now\nlater\n' }]);
  });

  test('may tidy up when it is stopped, and is killed if it will not leave', async ({ world }) => {
    const id = await run(world, `trap 'echo tidied' TERM; echo $$; while :; do sleep 0.05; done &`);
    const [program] = world.core.programs.of(id);
    await expect.poll(() => logOf(program)).toMatch(/^\d+\n/);
    await Promise.all([program.stop('user'), program.stop('agent')]);
    expect([isRunning(parseInt(logOf(program))), program.ending.stopped_by]).toEqual([false, 'user']);
    expect(logOf(program)).toContain('tidied');
  });

  test.for([
    ['Stop', ({ core }, id) => core.programs.stopAll('user', id), ['user']],
    ['archiving', ({ core }, id) => archiveThread(core, core.turns, id), ['user']],
    ['Clew', ({ core }) => core.close(), ['clew']],
  ])('that is a daemon ends with %s', async ([, end, stoppers], { world }) => {
    const id = await run(world, DAEMON);
    const pid = Number(await lastOutput(world, id));
    expect([isRunning(pid), world.core.programs.running(id).length]).toEqual([true, 1]);
    await end(world, id);
    expect(isRunning(pid)).toBe(false);
    await expect.poll(() => ends(world, id).map(({ stopped_by }) => stopped_by)).toEqual(stoppers);
  });

  test('ends when another process archives its thread', async ({ world }) => {
    const id = await run(world, DAEMON);
    const pid = Number(await lastOutput(world, id));
    await world.core.picker.watch();
    const other = world.reopen();
    await archiveThread(other, other.turns, id);
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  test('ends with no failure after another process has deleted its thread', async ({ world }) => {
    const id = await run(world, DAEMON);
    const other = world.reopen();
    await deleteThread(other, other.turns, id, { withForks: false });
    await world.core.close();
    expect(listFolder(world.core.paths.logs)).toEqual([]);
  });

  test('goes, with its log, when its turn is erased or its thread is deleted', async ({ world }) => {
    const { core } = world;
    const id = await run(world, DAEMON);
    const kept = Number(await lastOutput(world, id));
    await run(world, `${DAEMON} # private`, id);
    const erased = Number(await lastOutput(world, id));
    await run(world, 'sleep 600 # private &', id);
    await rewind(world, id, 2);
    await core.programs.of(id)[2].stop('user');
    await expect.poll(() => ends(world, id)).toHaveLength(1);
    await eraseRewound(core, id, { withForks: false });
    expect([isRunning(kept), isRunning(erased), core.programs.of(id).length]).toEqual([true, false, 1]);
    expect(JSON.stringify(world.events(id))).not.toContain('private');
    await deleteThread(core, core.turns, id, { withForks: false });
    expect([isRunning(kept), core.programs.of(id), core.threads.exists(id)]).toEqual([false, [], false]);
  });

  test('is refused beyond the limit of a thread, however it starts', async ({ world }) => {
    const { core, options } = world;
    const reply = gate();
    world.model.reply(reply, inBackground('touch ran'), shell('sleep 600 & echo $! > pid'));
    const { thread_id: id, done } = await world.send('Go', { sender: { checkpoints: false } });
    for (let count = 0; count < PROGRAMS_OF_THREAD; count++)
      await startProgram(core, id, 'sleep 600', options);
    reply.open();
    await done;
    const refusal = { content: expect.stringContaining('at most 20') };
    expect(world.model.requests[1].messages.slice(-2)).toMatchObject([refusal, refusal]);
    expect([exists(world, 'ran'), isRunning(Number(world.read('pid')))]).toEqual([false, false]);
  });

  test('is out of reach of a remote sender who may run no commands', async ({ world }) => {
    const id = await run(world, 'sleep 600 &');
    const remote = (tools) => ({ mode: 'ask', sender: { remote: { tools }, approves: false } });
    const input = { id: world.core.programs.of(id)[0].id };
    expect(await use(world, id, 'read_program', input, remote(['edit']))).toContain('There is no tool');
    expect(await use(world, id, 'shell', { command: 'sleep 600', background: true }, remote([]))).toContain(
      'Denied',
    );
    expect(await use(world, id, 'read_program', input, remote(['shell']))).toContain('is running');
  });

  test('makes nothing unsure that changed after its Clew had died', async ({ world }) => {
    world.commit({ a: 'a\n' });
    const via = world.reopen();
    const id = await run(world, 'sleep 600 &', null, { via });
    world.write({ before: '' });
    await via.checkpoints.close();
    const died = Date.now() + 2 * HEARTBEAT_MS;
    await expect
      .poll(
        () => (world.write({ after: String(Date.now()) }), statSync(join(world.project, 'after')).ctimeMs),
      )
      .toBeGreaterThan(died);
    expect(because(await previewRewind(world.core, id, { turn: 1 }))).toEqual({
      before: 'unsure',
      after: 'others',
    });
  });

  test('makes changes between steps unsure, and holds up no rewind', async ({ world }) => {
    world.commit({ a: 'a\n' });
    const [first, second] = [held(world, 'first'), held(world, 'second')];
    const id = await run(
      world,
      `${first.wait}; touch early; ${second.wait}; while :; do date +%N > late; sleep 0.02; done &`,
    );
    first.go();
    await expect.poll(() => exists(world, 'early')).toBe(true);
    const other = await run(world, 'touch theirs');
    world.model.reply(write('written', 'theirs'));
    await world.say('Write', { thread: other });
    world.model.reply(write('ours', 'ours'));
    await world.say('Write', { thread: id });
    expect([pathsOf(lastChanges(world, id).files), lastChanges(world, other).unsure]).toEqual([
      ['ours'],
      undefined,
    ]);
    second.go();
    await expect.poll(() => exists(world, 'late')).toBe(true);

    const preview = await previewRewind(world.core, id, { turn: 2 });
    expect(because(preview)).toEqual({ late: 'unsure' });
    expect((await rewind(world, id, 2, { digest: preview.digest })).removed).toEqual(['ours']);
    await world.core.programs.stopAll('user', id);
    world.write({ mine: 'after it ended' });
    expect(because(await previewRewind(world.core, id, { turn: 1 }))).toEqual({
      early: 'unsure',
      late: 'unsure',
      theirs: 'others',
      written: 'others',
      mine: 'others',
    });
    expect((await rewind(world, other, 1)).removed).toEqual(['theirs', 'written']);
  });
});
