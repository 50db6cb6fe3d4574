import { existsSync, readFileSync, readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { openHome } from '../../home/open-home.ts';
import { inThisThread } from '../../home/services.ts';
import { expect, gate, test } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { deleteThread } from '../delete-thread.ts';
import { forkThread } from '../fork/fork.ts';
import { listCheckpoints } from '../rewind/checkpoint-rows.ts';

const live = (world, id) => world.core.turns.running(id)?.live;
async function approvalIn(world, id) {
  await expect.poll(() => live(world, id)?.approval).toBeTruthy();
  return live(world, id).approval;
}
const decide = async (world, id, decision) =>
  world.core.turns.decide(id, (await approvalIn(world, id)).id, decision);
const statusesOfTools = async (world, id) =>
  (await world.messages(id)).filter(({ role }) => role === 'tool').map(({ status }) => status);

test('the prompt is on disk before the model is asked', async ({ world }) => {
  world.model.otherwise(() => [
    readFileSync(world.logPath(world.core.threads.ids()[0]), 'utf8').includes('Remember me')
      ? 'Saved'
      : 'Not saved',
  ]);
  expect((await world.messages((await world.say('Remember me')).id))[1].text).toBe('Saved');
});

test('an empty or huge message, or one for a missing folder, is refused and stores nothing', async ({
  world,
}) => {
  await expect(world.send(' \n')).rejects.toMatchObject({ code: 'invalid' });
  await expect(world.send('x'.repeat(5 << 20))).rejects.toMatchObject({ code: 'too_large' });
  renameSync(world.project, `${world.project}-moved`);
  await expect(world.send('Hello')).rejects.toThrow(/project folder .* is gone/);
  expect([world.core.threads.ids(), existsSync(world.project)]).toEqual([[], false]);
});

describe('approvals', () => {
  const edit = { call: 'edit', input: { path: 'a.txt', old_text: 'old', new_text: 'new' } };
  const command = (text = 'echo ran >> ran.txt') => ({ call: 'shell', input: { command: text } });

  test('show the diff, and a denial reaches the model with its reason', async ({ world }) => {
    world.write({ 'a.txt': 'old\n' });
    world.model.reply(edit);
    const { thread_id, done } = await world.send('Edit', { mode: 'ask' });
    expect((await approvalIn(world, thread_id)).action).toMatchObject({
      kind: 'edit',
      path: 'a.txt',
      diff: expect.stringContaining('-old\n+new'),
    });
    expect(world.core.turns.statuses()).toEqual({ [thread_id]: 'needs_approval' });
    await decide(world, thread_id, { choice: 'deny', reason: 'Leave it' });
    await done;
    expect(world.read('a.txt')).toBe('old\n');
    expect(world.model.requests[1].messages.at(-1).content).toBe('Denied. Leave it');
  });

  test('do not cover a file that changed while the diff was on screen', async ({ world }) => {
    world.write({ 'a.txt': 'old\n' });
    world.model.reply(edit);
    const { thread_id, done } = await world.send('Edit', { mode: 'ask' });
    await approvalIn(world, thread_id);
    world.write({ 'a.txt': 'old\nmine\n' });
    await decide(world, thread_id, { choice: 'once' });
    await done;
    expect([world.read('a.txt'), await statusesOfTools(world, thread_id)]).toEqual([
      'old\nmine\n',
      ['error'],
    ]);
  });

  test('in "accept edits" are still needed for commands and for git’s own files', async ({ world }) => {
    world.write({ 'a.txt': 'old\n' });
    world.model.reply(edit, command(), {
      call: 'write',
      input: { path: '.git/hooks/pre-commit', content: 'x' },
    });
    const { id } = await world.say('Go', { mode: 'accept_edits', sender: { approves: false } });
    expect(await statusesOfTools(world, id)).toEqual(['ok', 'denied', 'denied']);
  });

  test('for a thread cover that command in that project, after a restart too, and no fork', async ({
    world,
  }) => {
    world.model.reply(command());
    const { thread_id: thread, done } = await world.send('Go', { mode: 'ask' });
    await decide(world, thread, { choice: 'thread' });
    await done;

    const unattended = { mode: 'ask', sender: { approves: false }, via: world.reopen() };
    const outcome = async (step, options) => {
      world.model.reply(step);
      return (await statusesOfTools(world, (await world.say('Again', { ...unattended, ...options })).id)).at(
        -1,
      );
    };
    expect(await outcome(command(), { thread })).toBe('ok');
    expect(await outcome(command('echo ran >> ran.txt; echo more'), { thread })).toBe('denied');
    expect(await outcome(command(), { thread, project: world.root })).toBe('denied');
    const fork = await forkThread(world.core, thread);
    await fork.transcript;
    expect(await outcome(command(), { thread: fork.thread.id })).toBe('denied');
  });

  test('that wait are answered by a wider mode, and ended by Stop with every call paired', async ({
    world,
  }) => {
    world.write({ 'a.txt': 'old\n' });
    world.model.reply(edit, command(), command());
    const { thread_id, done } = await world.send('Go', { mode: 'ask' });
    await approvalIn(world, thread_id);
    world.core.turns.setMode(thread_id, 'accept_edits');
    await expect.poll(() => live(world, thread_id).approval?.action.kind).toBe('command');
    world.core.turns.stop(thread_id);
    expect((await done).status).toBe('stopped');
    expect(await statusesOfTools(world, thread_id)).toEqual(['ok', 'stopped', 'stopped']);
  });
});

describe('a message sent during a turn', () => {
  test('is delivered at the next tool boundary', async ({ world }) => {
    const hold = gate();
    world.model.reply(hold, { call: 'list', input: {} });
    const { thread_id: thread, done } = await world.send('First');
    expect((await world.send('Second', { thread })).queued).toBe(true);
    expect(world.reopen().drafts.queue(thread)).toMatchObject([{ text: 'Second' }]);
    hold.open();
    await done;
    expect((await world.messages(thread)).map(({ role }) => role)).toEqual([
      'user',
      'assistant',
      'tool',
      'user',
      'assistant',
    ]);
    expect([world.model.requests.length, world.core.drafts.queue(thread)]).toEqual([2, []]);
  });

  test('is delivered together with all that is queued, so a later one can take it back', async ({
    world,
  }) => {
    const hold = gate();
    world.model.reply(hold, { call: 'list', input: {} });
    const { thread_id: thread, done } = await world.send('First');
    await world.send('delete n.txt', { thread });
    await world.send('echo between', { thread, agent: 'shell' });
    await world.send('no, keep it', { thread });
    await world.send('and say why', { thread });
    await world.send('echo last', { thread, agent: 'shell' });
    hold.open();
    await done;
    expect(world.model.requests).toHaveLength(2);
    expect(JSON.stringify(world.model.requests[1].messages.at(-1))).toMatch(
      /delete n.txt.*echo between.*no, keep it.*and say why/,
    );
    expect([(await world.messages(thread)).at(-1).text, world.core.drafts.queue(thread)]).toEqual([
      'last\n',
      [],
    ]);
  });

  test('can be taken back, and after Stop is kept rather than sent', async ({ world }) => {
    world.model.reply(gate());
    const { thread_id: thread, done } = await world.send('First');
    await world.send('Second', { thread });
    await world.send('Third', { thread });
    expect(await world.core.turns.unqueue(thread, world.core.drafts.queue(thread)[0].id)).toBe(true);
    world.core.turns.stop(thread);
    await done;
    expect(world.core.drafts.queue(thread)).toMatchObject([{ text: 'Third' }]);
    expect(await world.messages(thread)).toHaveLength(1);
  });

  test('from another process or interface is told the thread is busy, while other threads run', async ({
    world,
  }) => {
    world.model.reply(gate());
    const { thread_id: thread } = await world.send('First');
    await expect.poll(() => world.model.requests).toHaveLength(1);
    await expect(world.send('Second', { thread, via: world.reopen() })).rejects.toMatchObject({
      code: 'busy',
    });
    await expect(world.send('Second', { thread, sender: { waits: false } })).rejects.toMatchObject({
      code: 'busy',
    });
    expect((await world.say('Elsewhere')).status).toBe('completed');
  });
});

test('reads in one reply run side by side, never beside an edit, and are saved in order', async ({
  world,
}) => {
  world.write({ 'a.txt': 'old' });
  const read = { call: 'read', input: { path: 'a.txt' } };
  const change = { call: 'edit', input: { path: 'a.txt', old_text: 'old', new_text: 'new' } };
  world.model.reply({ call: 'grep', input: { pattern: 'old' } }, read, change, read);
  const running = [];
  world.core.turns.on('update', (id, { type }) => {
    if (type === 'tool') running.push(live(world, id).calls.map(({ name }) => name));
  });
  const { id } = await world.say('Go');
  expect(running).toEqual([['grep'], ['grep', 'read'], ['edit'], ['read']]);
  expect((await world.messages(id)).filter(({ role }) => role === 'tool').map(({ text }) => text)).toEqual([
    'a.txt:1:old',
    expect.stringContaining('old'),
    'Changed a.txt.',
    expect.stringContaining('new'),
  ]);
});

describe('a session', () => {
  test('lasts over turns, ends after ten idle minutes, and the next has the history', async ({ world }) => {
    world.model.reply({ call: 'write', input: { path: 'made.txt', content: 'x' } });
    const first = await world.say('One');
    expect((await world.say('Two', { thread: first.id })).session_id).toBe(first.session_id);
    world.clock.advance(10 * 60_000);
    await expect
      .poll(() => world.core.sessions.records(first.id))
      .toMatchObject([{ end_reason: 'idle', artifacts: [join(world.project, 'made.txt')] }]);

    expect((await world.say('Three', { thread: first.id })).session_id).not.toBe(first.session_id);
    expect(JSON.stringify(world.model.requests.at(-1).messages)).toMatch(/One.*Two.*Three/);
  });

  test('writes a stream of 20,000 deltas about twice, not 20,000 times', async ({ world }) => {
    world.model.reply(...Array(20_000).fill('word '));
    const { id, session_id } = await world.say('Go');
    await world.core.close();
    expect((await world.messages(id))[1].text).toHaveLength(100_000);
    expect(
      statSync(world.logPath(id)).size + statSync(world.core.sessions.files(id, session_id).events).size,
    ).toBeLessThan(300_000);
  });
});

test('delete stops the turn and leaves no file of the thread and no trace of its text', async ({ world }) => {
  const other = await world.say('Another thread');
  world.model.reply('xylophone reply', gate());
  const { thread_id: id } = await world.send('xylophone prompt');
  await expect.poll(() => live(world, id).text).toBe('xylophone reply');
  const review = { comments: [], viewed: [], commit_message: 'xylophone commit' };
  await world.core.drafts.saveReview(id, review);
  await world.core.drafts.saveDraft(id, { text: 'xylophone draft', attachments: [], options: {} });
  expect(await world.core.drafts.review(id)).toEqual(review);
  await world.core.picker.list({});
  expect(filesHolding(world.home, 'xylophone').join()).toContain('picker.sqlite');

  await deleteThread(world.core, world.core.turns, id, { withForks: false });
  await world.core.threads.idle();
  expect(filesHolding(world.home, 'xylophone')).toEqual([]);
  expect(readdirSync(world.home, { recursive: true }).filter((path) => path.includes(id))).toEqual([]);
  expect((await world.core.picker.list({})).items).toMatchObject([{ id: other.id }]);
});

test('the request leaves before any git is started, and the turn still gets its checkpoint', async ({
  world,
}) => {
  world.commit({ 'a.txt': 'a' });
  const started = [];
  await using via = openHome({
    env: world.env,
    clock: { now: () => new Date(), after: () => () => undefined },
    host: (name, context) => (started.push(name), inThisThread(name, context)),
  });
  let beforeRequest;
  world.model.otherwise(() => ((beforeRequest = [...started]), ['Done.']));
  const { id } = await world.say('Hello', { via });
  expect(beforeRequest).not.toContain('checkpoints');
  expect((await listCheckpoints(via, id)).items).toHaveLength(1);
});
