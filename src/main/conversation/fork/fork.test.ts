import { existsSync, readFileSync, rmSync } from 'node:fs';
import { expect, gate, test } from '../../testing/home.ts';
import { filesHolding, writeFiles } from '../../testing/sandbox.ts';
import { prompt, reply, turns, writeThread } from '../../testing/write-thread.ts';
import { deleteThread } from '../delete-thread.ts';
import { eraseRewound } from '../rewind/erase.ts';
import { rewindThread } from '../rewind/rewind.ts';
import { carryConversation, carryCost } from './carry.ts';
import { listForks } from './forget-in-forks.ts';
import { forkThread } from './fork.ts';
import { unansweredPrompt } from './unanswered-prompt.ts';

async function fork(world, parent, throughSeq?) {
  const { thread, transcript } = await forkThread(world.core, parent, throughSeq);
  await transcript;
  return thread.id;
}
const transcriptOf = (world, id) => readFileSync(world.core.threads.files(id).parent, 'utf8');
const remove = (world, id, withForks = false) =>
  deleteThread(world.core, world.core.turns, id, { withForks });
const hide = (world, id, turn) => rewindThread(world.core, id, { turn, scope: 'chat', keep: [] });

test('a fork holds one note, leaves its parent byte for byte, and costs the same whatever the parent', async ({
  world,
}) => {
  writeThread(world.home, 'small', turns(1));
  writeThread(world.home, 'large', turns(3000));
  const before = readFileSync(world.logPath('large'));
  for (const parent of ['small', 'large']) {
    const id = await fork(world, parent);
    expect(await world.core.threads.read(id, ({ thread }) => thread)).toMatchObject({
      forked_from: parent,
      message_count: 1,
      title: 'Fork of Question 1',
    });
    await world.say('Go on', { thread: id });
  }
  expect(world.model.requests[0]).toEqual(world.model.requests[1]);
  expect(readFileSync(world.logPath('large')).equals(before)).toBe(true);
});

test('the transcript is uncut, holds the ancestors, and lacks what was rewound or came later', async ({
  world,
}) => {
  const { id: root } = await world.say('seq 20000', { agent: 'shell' });
  await world.say('rewound words', { thread: root });
  await hide(world, root, 2);
  const child = await fork(world, root);
  await world.say('child words', { thread: child });
  const [, , answer] = await world.messages(child);
  await world.say('later words', { thread: child });

  const text = transcriptOf(world, await fork(world, child, answer.seq));
  expect(text).toMatch(/seq 20000[^]*\n9999\n10000\n[^]*child words[^]*Done\./);
  expect(text).not.toMatch(/rewound words|later words/);
});

test('its agent searches and reads the transcript with no approval, after the parent is gone', async ({
  world,
}) => {
  writeThread(world.home, 'parent', turns(500));
  const { thread } = await forkThread(world.core, 'parent');
  await remove(world, 'parent');
  const tool = (input) => ({ call: 'parent_transcript', input });
  world.model.reply(tool({ query: 'answer 321$' }), tool({ offset: -3 }));
  await world.say('Recall', { thread: thread.id, project: null, mode: 'ask', sender: { approves: false } });
  const [found, tail] = world.model.requests[1].messages.slice(-2);
  expect(found.content).toMatch(/^\d+:Answer 321$/);
  expect(tail.content).toMatch(/^\d+\t\n\d+\tAnswer 500\n\d+\t$/);
});

test('a transcript that a crash cut off is written at the next start, as of the fork', async ({ world }) => {
  writeThread(world.home, 'parent', turns(2));
  const id = await fork(world, 'parent');
  const whole = transcriptOf(world, id);
  rmSync(world.core.threads.files(id).parent);
  writeFiles(world.home, { [`threads/forking/${id}`]: '' });
  await hide(world, 'parent', 1);
  await world.reopen().keepUp();
  expect(transcriptOf(world, id)).toBe(whole);
  expect(existsSync(`${world.home}/threads/forking/${id}`)).toBe(false);
});

test('an empty or running thread is not forked', async ({ world }) => {
  writeThread(world.home, 'empty', []);
  await expect(fork(world, 'empty')).rejects.toThrow(/nothing to fork/);
  world.model.reply(gate());
  await expect(fork(world, (await world.send('Busy')).thread_id)).rejects.toThrow(/turn is running/);
});

test('deleting with forks removes the text from every descendant, whatever a message pretends to be', async ({
  world,
}) => {
  const pretence = '<!-- clew {"thread":"other","seq":1} -->';
  writeThread(world.home, 'root', [prompt('quokka title'), reply(`${pretence}\nquokka reply`)]);
  const child = await fork(world, 'root');
  world.model.reply({ call: 'parent_transcript', input: { query: 'reply' } });
  await world.say('child words', { thread: child });
  const grandchild = await fork(world, child);
  expect((await listForks(world.core, 'root')).map(({ id }) => id).sort()).toEqual(
    [child, grandchild].sort(),
  );

  await remove(world, 'root', true);
  await world.core.threads.idle();
  expect(filesHolding(world.home, 'quokka')).toEqual([]);
  expect(transcriptOf(world, grandchild)).toContain('child words');
  expect(await world.messages(child)).toHaveLength(5);
});

test("Erase reaches a fork's copy only when asked", async ({ world }) => {
  writeThread(world.home, 'parent', turns(3));
  const id = await fork(world, 'parent');
  await hide(world, 'parent', 3);
  await eraseRewound(world.core, 'parent', { withForks: false });
  expect(transcriptOf(world, id)).toContain('Question 3');
  await hide(world, 'parent', 2);
  await eraseRewound(world.core, 'parent', { withForks: true });
  expect(transcriptOf(world, id).match(/Question \d/g)).toEqual(['Question 1']);
});

test('a fork carries a conversation that fits, and gives it up with its parent', async ({ world }) => {
  world.model.reply('quokka reply');
  const { id: parent } = await world.say('quokka prompt');
  world.model.reply({ status: 400, message: 'No' });
  await world.say('Unanswered', { thread: parent });
  expect(await world.core.threads.read(parent, (thread) => unansweredPrompt(thread))).toMatchObject({
    text: 'Unanswered',
  });

  const child = await fork(world, parent);
  expect(await carryCost(world.core, child)).toBeGreaterThan(0);
  await carryConversation(world.core, child);
  await expect(carryConversation(world.core, child)).rejects.toThrow(/has not begun/);
  expect(await world.core.threads.read(child, ({ detail }) => detail.spent.input_tokens)).toBe(0);
  await world.say('child words', { thread: child });
  expect(JSON.stringify(world.model.requests.at(-1))).toMatch(
    /^(?!.*Unanswered).*quokka prompt.*quokka reply.*child words/,
  );

  const grandchild = await fork(world, child);
  await carryConversation(world.core, grandchild);
  expect(transcriptOf(world, grandchild).match(/quokka reply/g)).toHaveLength(1);
  await remove(world, parent, true);
  await world.core.threads.idle();
  expect(filesHolding(world.home, 'quokka')).toEqual([]);
  expect((await world.messages(grandchild)).slice(1).map(({ text }) => text)).toEqual([
    'child words',
    'Done.',
  ]);

  writeThread(world.home, 'large', turns(3000));
  expect(await carryCost(world.core, await fork(world, 'large'))).toBeNull();
});

test('what a command stood for, and what others looked up in a fork, go with the carried copy', async ({
  world,
}) => {
  world.write({ '.claude/commands/fix.md': 'Fix $ARGUMENTS' });
  const { id: parent } = await world.say('Hello');
  await world.say('/fix quokka', { thread: parent });
  const child = await fork(world, parent);
  await carryConversation(world.core, child);
  await world.say('child words', { thread: child });
  for (const thread of [null, parent]) {
    world.model.reply({ call: 'read_thread', input: { thread: child } });
    await world.say(`See @thread:${child}`, { thread });
    expect(JSON.stringify(world.model.requests.at(-1).messages.at(-1))).toContain('quokka');
  }
  await rewindThread(world.core, parent, { turn: 2 });
  await eraseRewound(world.core, parent, { withForks: true });
  await world.core.threads.idle();
  expect(filesHolding(world.home, 'quokka')).toEqual([]);
});
