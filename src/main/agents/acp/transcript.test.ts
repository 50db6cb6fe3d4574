import { join } from 'node:path';
import { Transformer } from '@napi-rs/image';
import { attachBytes } from '../../store/media/attach.ts';
import { expect, test } from '../../testing/home.ts';
import { call, result, scriptedAgent } from './testing/scripted.ts';

const agent = 'scripted';
const png = () => Transformer.fromRgbaPixels(Buffer.alloc(16, 200), 2, 2).png();

test('keeps text, reasoning, plan, overlapping calls, diffs and usage, in a form the assistant can go on from', async ({
  world,
}) => {
  world.commit({ 'a.txt': 'one\ntwo\nthree\n' });
  const path = join(world.project, 'a.txt');
  const plan = (status) => ({
    sessionUpdate: 'plan',
    entries: [{ content: 'Edit it', priority: 'high', status }],
  });
  scriptedAgent(world).will([
    { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'Thinking.' } },
    'Let me ',
    'look.',
    plan('in_progress'),
    plan('in_progress'),
    call('run', { kind: 'execute', rawInput: {} }),
    call('edit', { kind: 'edit', locations: [{ path }] }),
    { sessionUpdate: 'tool_call_update', toolCallId: 'run', rawInput: { command: ['echo', 'a b'] } },
    { write: path, content: 'one\ntwo\n3\n' },
    { ...result('edit', ''), content: [{ type: 'diff', path, oldText: 'three', newText: '3' }] },
    result('run', `\`\`\`console\n${'x'.repeat(20_000)}\n\`\`\``, 'failed'),
    result('run', 'A late word on a call that has ended.'),
    plan('completed'),
    'Done.',
    { sessionUpdate: 'usage_update', used: 500, size: 8000, cost: { amount: 0.25, currency: 'USD' } },
  ]);
  const { id, status } = await world.say('Go', { agent });

  expect(status).toBe('completed');
  expect((await world.messages(id)).slice(1)).toMatchObject([
    { role: 'assistant', text: 'Let me look.', reasoning: [{ text: 'Thinking.' }] },
    { role: 'assistant', tool_calls: [{ id: 'edit', name: 'edit', target: 'a.txt' }] },
    {
      role: 'tool',
      status: 'ok',
      diff: { text: expect.stringContaining('@@ -1,3 +1,3 @@\n one\n two\n-three\n+3\n') },
    },
    {
      role: 'assistant',
      tool_calls: [{ name: 'shell', target: "echo 'a b'", input: { command: ['echo', 'a b'] } }],
    },
    { role: 'tool', status: 'error', full: { size: 20_000 } },
    { text: 'Done.', usage: { input_tokens: 500, context_window: 8000, cost_usd: 0.25 } },
  ]);
  const events = world.events(id);
  expect(events.filter(({ type }) => type === 'plan').map(({ steps }) => steps)).toEqual([
    [{ text: 'Edit it', status: 'in_progress' }],
    [{ text: 'Edit it', status: 'completed' }],
  ]);
  expect(events.at(-1).changes.files).toMatchObject([{ path: 'a.txt', added: 1, deleted: 1 }]);

  await world.say('And now?', { thread: id });
  const paired = world.model.requests[0].messages.flatMap(
    (sent) => sent.tool_calls?.[0].id ?? sent.tool_call_id ?? [],
  );
  const [edit, run] = new Set(paired);
  expect(paired).toEqual([edit, edit, run, run]);
});

test('shows a running call with its output, and keeps both on Stop, with the agent still there', async ({
  world,
}) => {
  const scripted = scriptedAgent(world);
  scripted.will([
    'Running.',
    call('run', { kind: 'execute', rawInput: { command: 'make' } }),
    result('run', 'step 1\n', 'in_progress'),
    result('run', 'step 1\nstep 2', 'in_progress'),
    { untilCancelled: true },
  ]);
  const { thread_id: id, done } = await world.send('Go', { agent });
  await expect
    .poll(() => world.core.turns.running(id)?.live)
    .toMatchObject({
      text: 'Running.',
      calls: [{ name: 'shell', target: 'make', output: 'step 1\nstep 2' }],
    });
  world.core.turns.stop(id);

  expect((await done).status).toBe('stopped');
  expect((await world.messages(id)).slice(1)).toMatchObject([
    { text: 'Running.' },
    { status: 'stopped', text: 'step 1\nstep 2\nStopped by the user.' },
  ]);
  await world.say('Again', { agent, thread: id });
  expect(scripted.heard('start')).toHaveLength(1);
});

test('keeps an image that the agent shows', async ({ world }) => {
  const content = { type: 'image', mimeType: 'image/png', data: (await png()).toString('base64') };
  scriptedAgent(world).will([{ sessionUpdate: 'agent_message_chunk', content }]);
  const { id } = await world.say('Draw', { agent });
  expect((await world.messages(id)).at(-1).attachments).toMatchObject([
    { name: 'image.png', image: { width: 2 } },
  ]);
});

test('sends attachments as the agent takes them, and says what is left out', async ({ world }) => {
  const attachments = [
    await attachBytes(world.core.blobs, { name: 'dot.png', bytes: await png() }),
    await attachBytes(world.core.blobs, {
      name: 'my notes.txt',
      bytes: Buffer.from('\ufeffé notes', 'utf16le'),
    }),
    { kind: 'folder', name: 'project', path: world.project },
  ];
  const scripted = scriptedAgent(world, {
    capabilities: { promptCapabilities: { image: true, embeddedContext: true } },
  });
  await world.say('Look', { agent, attachments });
  scripted.setTraits({});
  const { id } = await world.say('Look', { agent, attachments });

  expect(scripted.heard('session/prompt')[0].prompt).toMatchObject([
    { type: 'text', text: 'Look' },
    { type: 'text', text: '\n[Image: dot.png]\n' },
    { type: 'image', mimeType: 'image/png' },
    { type: 'resource', resource: { uri: 'attachment:///my%20notes.txt', text: 'é notes' } },
    { type: 'resource_link', uri: `file://${world.project}` },
  ]);
  const note = 'dot.png is left out: this agent does not take images.';
  expect(scripted.prompts()[1]).toBe(
    `Look\n<attachment name="my notes.txt">\né notes\n</attachment>\n\n[${note}]`,
  );
  expect((await world.messages(id))[1]).toMatchObject({ role: 'system', text: note });
});

test('delivers a queued message when the agent ends its turn', async ({ world }) => {
  const scripted = scriptedAgent(world);
  scripted.will([{ until: join(world.project, 'go') }, 'First.'], ['Second.']);
  const { thread_id: thread, done } = await world.send('One', { agent });
  expect((await world.send('Two', { agent, thread })).queued).toBe(true);
  world.write({ go: '' });
  await done;
  expect((await world.messages(thread)).map(({ text }) => text)).toEqual(['One', 'First.', 'Two', 'Second.']);
  expect(scripted.prompts()).toEqual(['One', 'Two']);
});
