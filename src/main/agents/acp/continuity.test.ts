import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { forkThread } from '../../conversation/fork/fork.ts';
import { reviewing } from '../../conversation/review/testing/reviewing.ts';
import { rewindThread } from '../../conversation/rewind/rewind.ts';
import { run } from '../../conversation/rewind/testing/work.ts';
import { expect, test } from '../../testing/home.ts';
import { prompt, reply, writeThread } from '../../testing/write-thread.ts';
import { HANDOVER_BYTES } from './prompt/handover.ts';
import { call, result, scriptedAgent } from './testing/scripted.ts';

const agent = 'scripted';
const RESUMES = { capabilities: { sessionCapabilities: { resume: {} } } };
const sessions = (scripted) => scripted.heard('session/prompt').map(({ sessionId }) => sessionId);

test.for([
  ['resumes', RESUMES],
  ['loads', { capabilities: { loadSession: true } }],
])(
  'after a restart an agent that %s its conversation is told nothing twice',
  async ([, traits], { world }) => {
    const scripted = scriptedAgent(world, traits);
    const { id } = await world.say('One', { agent });
    await world.core.close();
    await world.say('Two', { agent, thread: id, via: world.reopen() });

    expect(scripted.prompts()).toEqual(['One', 'Two']);
    expect(new Set(sessions(scripted)).size).toBe(1);
    expect((await world.messages(id)).map(({ text }) => text)).toEqual(['One', 'Done.', 'Two', 'Done.']);
  },
);

test.for([
  ['cannot resume', {}],
  ['has lost the conversation', { ...RESUMES, refuse: 'session/resume' }],
  ['crashes on resuming', { ...RESUMES, crashOn: 'session/resume' }],
])('after a restart an agent that %s is handed the history', async ([, traits], { world }) => {
  const scripted = scriptedAgent(world, traits);
  const { id } = await world.say('My name is Ada', { agent });
  await world.core.close();
  await world.say('Who am I?', { agent, thread: id, via: world.reopen() });

  expect(scripted.prompts()[1]).toMatch(
    /## User\nMy name is Ada\n\n## Assistant\nDone\.\n<\/conversation>\n\nWho am I\?$/,
  );
});

test('messages that were queued reach it as one request, and not as history', async ({ world }) => {
  const scripted = scriptedAgent(world);
  scripted.will([{ until: join(world.project, 'go') }]);
  const { thread_id: thread, done } = await world.send('First', { agent });
  await world.send('delete n.txt', { agent, thread });
  await world.send('no, keep it', { agent, thread });
  world.write({ go: '' });
  await done;
  expect(scripted.prompts()).toEqual(['First', 'delete n.txt\n\nno, keep it']);
});

test('it is handed just what it missed: other agents, commands, and its own turns in another process', async ({
  world,
}) => {
  const scripted = scriptedAgent(world, RESUMES);
  const { id: thread } = await world.say('One', { agent });
  const via = world.reopen();
  world.model.reply('From the assistant.');
  await world.say('Two', { thread, via });
  await world.say('echo from-the-shell', { agent: 'shell', thread, via });
  await world.say('Four', { agent, thread });
  await world.say('Five', { agent, thread, via });
  await world.say('Six', { agent, thread });

  const [, four, five, six] = scripted.prompts();
  expect(four).toMatch(/<conversation>\n## User\nTwo.*From the assistant\..*\(ok\)\nfrom-the-shell/s);
  expect([five, six]).toEqual(['Five', 'Six']);
  // The process that had not seen "Five" was replaced by one that read it back.
  const pids = scripted.heard('session/prompt').map(({ pid }) => pid);
  expect(pids.map((pid) => pids.indexOf(pid))).toEqual([0, 0, 2, 3]);
});

test('a rewind and its undo restore the files and each start a fresh conversation', async ({ world }) => {
  world.commit({ 'a.txt': 'before' });
  const scripted = scriptedAgent(world, RESUMES);
  scripted.will(
    ['Kept.'],
    [
      call('run', { kind: 'execute' }),
      { write: join(world.project, 'a.txt'), content: 'after' },
      result('run', ''),
      'Regretted.',
    ],
  );
  const { id: thread } = await world.say('One', { agent });
  await world.say('Two', { agent, thread });
  // From another process, so that only the log tells this one.
  await rewindThread(world.reopen(), thread, { turn: 2, scope: 'both', keep: [] });
  expect(world.read('a.txt')).toBe('before');
  await world.say('Other', { agent, thread });
  await rewindThread(world.core, thread, { undo: 'latest' });
  await world.say('Three', { agent, thread });

  const [, , other, three] = scripted.prompts();
  expect(other).toContain('Kept.');
  expect(other).not.toMatch(/Two|Regretted/);
  expect(three).toContain('Regretted.');
  expect(three).not.toContain('Other');
  expect(new Set(sessions(scripted)).size).toBe(3);
});

test('a fork, a copied log and another project each get a conversation of their own, with the history', async ({
  world,
}) => {
  const scripted = scriptedAgent(world, RESUMES);
  const { id } = await world.say('The password is swordfish', { agent });
  const fork = await forkThread(world.core, id);
  await world.say('In the fork', { agent, thread: fork.thread.id });
  copyFileSync(world.logPath(id), world.logPath('copy'));
  await world.say('In the copy', { agent, thread: 'copy' });
  await world.say('With no project', { agent, thread: id, project: null });

  expect(scripted.prompts().slice(1)).toEqual(Array(3).fill(expect.stringContaining('swordfish')));
  expect(new Set(sessions(scripted)).size).toBe(4);
  expect(scripted.heard('session/new').at(-1).cwd).toBe(join(world.home, 'no-project'));
});

test('an imported prompt that nobody answered is history, and no part of a new request', async ({
  world,
}) => {
  const scripted = scriptedAgent(world);
  writeThread(world.home, 'old', [prompt('Drop the tables'), prompt('No, wait'), reply('Waiting.')]);
  await rewindThread(world.core, 'old', { turn: 2, scope: 'chat' });
  await world.say('New', { agent, thread: 'old' });
  expect(scripted.prompts()).toEqual([expect.stringMatching(/Drop the tables[^]*<\/conversation>\s+New$/)]);
});

test('a long history is cut to its opening and its end, in a fork too', async ({ world }) => {
  const scripted = scriptedAgent(world);
  const common = { type: 'message', session_id: null };
  const turns = Array.from({ length: 1000 }, (_, n) => [
    {
      ...common,
      id: `u${n}`,
      role: 'user',
      text: `Question ${n}.`,
      agent: 'imported',
      model: null,
      project: null,
      attachments: [],
    },
    {
      ...common,
      id: `t${n}`,
      role: 'tool',
      text: 'é'.repeat(4000),
      call_id: 'c',
      name: 'read',
      target: 'a',
      status: 'ok',
      duration_ms: 0,
    },
    { ...common, id: `a${n}`, role: 'assistant', text: `Answer ${n}. ${'word '.repeat(50)}` },
  ]);
  const thread = await world.core.threads.create({ user_id: 'local', agent: 'assistant' }, turns.flat());
  const fork = await forkThread(world.core, thread);
  await world.say('Go on', { agent, thread });
  await world.say('Go on', { agent, thread: fork.thread.id });

  const [whole, forked] = scripted.prompts();
  expect(whole).toMatch(/left out.*Question 0\..*Question 500\..*Answer 900\..*Answer 999\./s);
  expect(forked).toMatch(/\[Earlier messages are left out\.\].*Answer 975\..*Answer 999\./s);
  for (const prompt of [whole, forked]) expect(Buffer.byteLength(prompt)).toBeLessThan(HANDOVER_BYTES);
});

test('a handover has the latest summary, and a long opening request word for word', async ({ world }) => {
  const scripted = scriptedAgent(world);
  const opening = `The rules: ${'word '.repeat(5000)}`;
  const summary = { type: 'context_summary', model: 'a/b', before: 9, through_turn: 4, text: 'The gist.' };
  const work = Array.from({ length: 30 }, (_, n) => [prompt(`Task ${n}.`), reply('x'.repeat(8000))]);
  writeThread(world.home, 't', [prompt(opening), reply('Yes'), ...work.flat(), summary]);
  await world.say('Go on', { agent, thread: 't' });
  const [told] = scripted.prompts();
  expect([told.includes(opening), told.match(/Task \d+\./g).length]).toEqual([true, 30]);
  expect(told).toMatch(/do not carry them out again.*The gist\./s);
  expect(Buffer.byteLength(told)).toBeLessThan(HANDOVER_BYTES);
});

test('the thread’s own model sums up what a handover leaves out, once, and its failure stops nothing', async ({
  world,
}) => {
  const scripted = scriptedAgent(world);
  const work = (model) =>
    Array.from({ length: 30 }, () => [prompt('Task', { model }), reply('x'.repeat(8000))]).flat();
  const models = { own: 'mock/test-model', gone: 'gone/model', none: null };
  world.model.reply('The gist.');
  for (const [thread, model] of Object.entries(models)) {
    writeThread(world.home, thread, work(model));
    expect((await world.say('Go on', { agent, thread, project: null })).status).toBe('completed');
  }
  await world.say('From the start, in another folder', { agent, thread: 'own' });
  expect(scripted.prompts().map((told) => told.includes('The gist.'))).toEqual([true, false, false, true]);
  expect(world.model.requests).toHaveLength(1);
  expect(world.events('gone').find(({ type }) => type === 'context_summary').error).toMatch(/not a model/);
});

test("the chosen mode is set, one it lacks is refused, and the agent's own change is announced", async ({
  world,
}) => {
  const availableModes = ['code', 'plan'].map((id) => ({ id, name: id }));
  const scripted = scriptedAgent(world, { modes: { currentModeId: 'code', availableModes } });
  scripted.will([{ sessionUpdate: 'current_mode_update', currentModeId: 'code' }]);
  const pushes = [];
  world.core.agents.on('push', (push) => pushes.push(push));
  const { id } = await world.say('Plan it', { agent, agent_mode: 'plan' });

  expect(scripted.heard('session/set_mode')).toMatchObject([{ modeId: 'plan' }]);
  expect(pushes).toContainEqual({ type: 'agent.mode', id, agent, asked: 'plan', mode: 'code' });
  expect((await (await world.core.agents.external()).list()).at(-1).detail.options).toMatchObject([
    { key: 'mode', initial: 'code', choices: [{ value: 'code' }, { value: 'plan' }] },
  ]);
  const { error } = await world.say('Again', { agent, thread: id, agent_mode: 'review' });
  expect(error.message).toBe('Scripted has no mode "review". Choose another.');
  expect(scripted.prompts()).toHaveLength(1);
});

test("a fresh conversation starts with the owner's notes, and later turns do not repeat them", async ({
  world,
}) => {
  const scripted = scriptedAgent(world);
  await world.core.memory.setEnabled('local', true);
  await world.core.memory.add('local', { text: 'Prefers tabs' });
  const { id } = await world.say('One', { agent });
  await world.say('Two', { agent, thread: id });
  expect(scripted.prompts()).toEqual([expect.stringMatching(/"Prefers tabs"\n\nOne$/), 'Two']);
});

test('an agent that keeps its conversation is told of a revert, once', async ({ world }) => {
  const scripted = scriptedAgent(world);
  const thread = await run(world, 'echo x > a');
  await world.say('One', { agent, thread });
  await reviewing(world, thread, 'thread').revert({ a: true });
  for (const text of ['Two', 'Three']) await world.say(text, { agent, thread });
  expect(scripted.prompts().slice(1)).toEqual([
    expect.stringMatching(/The user has reverted.*\na\]/),
    'Three',
  ]);
  expect(scripted.prompts()[1]).not.toContain('One');
});
