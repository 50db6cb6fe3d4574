import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { join } from 'node:path';
import { vi } from 'vitest';
import { mentionOfThread } from '../../../shared/thread-mention.ts';
import { call, result, scriptedAgent } from '../../agents/acp/testing/scripted.ts';
import { tryLock } from '../../disk/lock.ts';
import { sweep } from '../../retention/sweep.ts';
import { expect, gate, test } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { prompt, reply, turns, writeThread } from '../../testing/write-thread.ts';
import { deleteThread } from '../delete-thread.ts';
import { forkThread } from '../fork/fork.ts';
import { oweErasure } from '../owed-erasures.ts';
import { eraseRewound } from '../rewind/erase.ts';
import { rewindThread } from '../rewind/rewind.ts';
import { listReaders, noteReader } from '../excerpts.ts';

const UNATTENDED = { mode: 'ask', sender: { approves: false } };
const remove = (world, id) => deleteThread(world.core, world.core.turns, id, { withForks: false });

/** Runs a turn that makes the calls, and gives their results. */
async function look(world, text, calls, more = {}) {
  world.model.reply(...calls.map(([name, input]) => ({ call: name, input })));
  const { id } = await world.say(text, { ...UNATTENDED, ...more });
  const results = (await world.messages(id)).filter(({ role }) => role === 'tool').slice(-calls.length);
  return { id, texts: results.map((message) => message.text) };
}

test('the transcript has all of a long line, nothing that was rewound, and no secret', async ({ world }) => {
  world.write({ '.env': 'API_TOKEN=correct-horse-battery-staple-42\n' });
  const line = `${'é'.repeat(30_000)} needle correct-horse-battery-staple-42 ${'x'.repeat(30_000)}`;
  writeThread(world.home, 't', [prompt('One'), reply(line), prompt('A hidden needle'), reply('Hidden')]);
  await rewindThread(world.core, 't', { turn: 2, scope: 'chat' });
  const inputs = [
    { query: 'NEEDLE' },
    { query: 'horse' },
    { message: 2, limit: 1 },
    { message: 3 },
    { query: '(' },
  ];
  const { texts } = await look(
    world,
    'Look',
    inputs.map((input) => ['transcript', input]),
    { thread: 't' },
  );
  expect(texts).toEqual([
    expect.stringMatching(/^\d+:…é{90,100} needle \S*.*API_TOKEN.*$/),
    'Nothing found.',
    expect.stringMatching(/^1\t\[message 2\] ## Assistant · turn 1/),
    'The thread shows no message 3.',
    expect.stringContaining('unclosed group'),
  ]);
});

test('a thread that the user mentions is read unasked, any other asks, and another owner’s never', async ({
  world,
}) => {
  for (const id of ['my copy (1)', 'other']) writeThread(world.home, id, turns(3));
  writeThread(world.home, 'adas', [prompt('Question of Ada')], { user_id: 'ada' });
  const mention = mentionOfThread({ id: 'my copy (1)', seq: 4 });
  const calls = [
    ['read_thread', { thread: mention, limit: 3 }],
    ['read_thread', { thread: 'other' }],
    ['read_thread', { thread: 'adas' }],
    ['search_history', { query: 'Question' }],
  ];
  const denied = expect.stringMatching(/^Denied/);
  const missing = expect.stringMatching(/no such thread/);
  const read = expect.stringMatching(/^\[thread my copy \(1\)\] Question 1\n.*Answer 2/s);
  expect((await look(world, `See ${mention} and @thread:adas.`, calls)).texts).toEqual([
    read,
    denied,
    missing,
    denied,
  ]);

  const { texts } = await look(world, 'Anywhere', calls, { mode: 'allow_all' });
  expect(texts).toEqual([
    read,
    expect.stringContaining('Answer 3'),
    missing,
    expect.stringContaining('[thread other]'),
  ]);
  expect(texts[3]).not.toContain('Ada');

  await world.say('@thread:other', { sender: { remote: { tools: ['read_thread', 'search_history'] } } });
  const offered = world.model.requests.at(-1).tools.map((tool) => tool.function.name);
  expect(offered.filter((name) => /transcript|thread|history/.test(name))).toEqual(['transcript']);
});

test('a secret that another thread was let read is masked, also where a snippet would cut it', async ({
  world,
}) => {
  const secret = `Zq8${'k3Vw9'.repeat(40)}`;
  const read = { role: 'tool', call_id: 'c', name: 'read', target: '.env', status: 'ok', duration_ms: 0 };
  writeThread(world.home, 'other', [prompt('Read it'), reply(`1\tDB_PASSWORD=${secret}`, read)]);
  const calls = [
    ['read_thread', { thread: 'other' }],
    ['search_history', { query: 'DB_PASSWORD' }],
  ];
  const { texts } = await look(world, 'Find it', calls, { mode: 'allow_all' });
  expect(texts).toEqual(Array(2).fill(expect.stringMatching(/^(?![^]*k3Vw9)[^]*DB_PASSWORD=/)));
});

test('a thread that begins to read another during its Erase is still known as a reader', async ({
  world,
}) => {
  const { core } = world;
  writeThread(world.home, 'source', [prompt('One'), reply('Yes'), prompt('Two'), reply('No')]);
  for (const id of ['early', 'late']) writeThread(world.home, id, [prompt('Hi'), reply('Hello')]);
  await noteReader(core, 'source', 'early');
  await rewindThread(core, 'source', { turn: 2, scope: 'chat' });
  let noted: Promise<boolean>;
  const write = core.threads.write.bind(core.threads);
  vi.spyOn(core.threads, 'write').mockImplementation(async (id, ...rest) => {
    if (id === 'early') {
      const free = tryLock(core.threads.files('source').recallLock);
      free?.release();
      noted = noteReader(core, 'source', 'late');
      if (free) await noted;
    }
    return write(id, ...rest);
  });
  await eraseRewound(core, 'source', { withForks: false });
  await noted;
  expect(await listReaders(core, 'source')).toMatchObject([{ id: 'late' }]);
});

test('excerpts go when their thread is erased or deleted, and were never copied on', async ({ world }) => {
  const long = `quokka ${'word '.repeat(4000)}`;
  writeThread(world.home, 'source', [prompt('wombat title'), reply('Yes'), prompt('More'), reply(long)]);
  const calls = [
    ['read_thread', { thread: 'source' }],
    ['search_history', { query: 'word' }],
  ];
  const { id } = await look(world, 'See @thread:source', calls, { mode: 'allow_all' });
  await look(world, 'Again', [['transcript', {}]], { thread: id });
  await (
    await forkThread(world.core, id)
  ).transcript;
  await look(world, 'A third', [calls[1]], { mode: 'allow_all' });
  expect(filesHolding(world.home, 'quokka')).toContain(world.logPath(id));
  const { items } = await world.core.picker.search({ query: 'quokka', complete: true });
  expect(items.map(({ thread_id }) => thread_id)).toEqual(['source']);

  await rewindThread(world.core, 'source', { turn: 2, scope: 'chat' });
  await eraseRewound(world.core, 'source', { withForks: false });
  expect(filesHolding(world.home, 'quokka')).toEqual([]);

  await look(world, 'Once more', [calls[0]], { thread: id });
  const held = gate();
  world.model.reply(held, 'Done.');
  const { done } = await world.send('Busy', { thread: id });
  await remove(world, 'source');
  held.open();
  expect((await done).status).toBe('completed');
  await world.core.threads.idle();
  expect(filesHolding(world.home, 'wombat')).toEqual([]);
  expect((await look(world, 'Gone?', [calls[0]], { thread: id })).texts[0]).toMatch(/no such thread/);
});

test('excerpts that a crash left unerased go in the next sweep', async ({ world }) => {
  const looked = {
    role: 'tool',
    call_id: 'c',
    name: 'read_thread',
    target: 'x',
    status: 'ok',
    duration_ms: 0,
  };
  writeThread(world.home, 't', [prompt('See'), reply('[thread source] quokka', looked)]);
  await oweErasure(world.core, 't', 'source');
  expect((await sweep(world.core)).problems).toEqual([]);
  expect(filesHolding(world.home, 'quokka')).toEqual([]);
});

test('an external agent looks things up in Ask, and only while its turn runs', async ({ world }) => {
  writeThread(world.home, 't', turns(3));
  writeThread(world.home, 'other', turns(1));
  const scripted = scriptedAgent(world);
  const toolCall = { toolCallId: 'c', title: 'mcp__clew-threads__read_thread' };
  const options = [{ optionId: 'yes', name: 'Yes', kind: 'allow_once' }];
  scripted.will([
    call('c', { title: toolCall.title }),
    { ask: 'session/request_permission', params: { toolCall, options } },
    result('c', 'quokka'),
    { until: join(world.project, 'go') },
  ]);
  const sender = { approves: false };
  const { done } = await world.send('Go on', { agent: 'scripted', thread: 't', mode: 'ask', sender });
  await expect.poll(() => scripted.heard('answer')).toMatchObject([{ outcome: { optionId: 'yes' } }]);

  const [{ command, args, env }] = scripted.heard('session/new')[0].mcpServers;
  const client = new Client({ name: 'test', version: '1' });
  const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
  await client.connect(new StdioClientTransport({ command, args, env: variables }));
  const ask = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
  expect(await ask('transcript', { query: 'answer 2' })).toMatch(/^\d+:Answer 2$/);
  expect(await ask('read_thread', { thread: 'other' })).toMatch(/^Denied/);
  expect(await ask('read_thread', { thread: '../settings' })).toMatch(/no such thread/);
  world.write({ go: '' });
  await done;
  expect(await ask('transcript', {})).toBe('No turn is running.');
  expect(JSON.stringify(world.events('t'))).not.toContain('quokka');
  await client.close();
});
