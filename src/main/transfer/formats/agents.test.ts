import { zstdCompressSync } from 'node:zlib';
import { describe } from 'vitest';
import { expect, test } from '../../testing/home.ts';
import {
  assistant,
  claudeSession,
  importFiles,
  jsonl,
  onlyThread,
  PICTURE,
  seconds,
  text,
  threadsOf,
  time,
  toolResult,
  toolUse,
  user,
} from '../testing/histories.ts';

const base64 = PICTURE.toString('base64');
const LONG = 'a line of output\n'.repeat(1000);

describe('Claude Code', () => {
  test('text that a tool was given is found by search', async ({ world }) => {
    const write = toolUse('t1', 'Write', { file_path: 'a.md', content: `${LONG}quince\n${LONG}` });
    const records = claudeSession([user('Go'), assistant('m1', write), user([toolResult('t1', 'Written')])]);
    await importFiles(world, { 's.jsonl': jsonl(records) });
    expect((await world.core.picker.search({ query: 'quince', complete: true })).items).toHaveLength(1);
  });

  test('takes only known kinds of record for messages', async ({ world }) => {
    const copy = { ...user('Why?'), type: 'api-request-blob', parentUuid: 'u0' };
    const records = claudeSession([
      user('Why?'),
      assistant('m1', text('So.')),
      copy,
      { ...copy, type: 'newer' },
    ]);
    expect(await importFiles(world, { 's.jsonl': jsonl(records) })).toMatchObject({ skipped_records: 2 });
    expect((await onlyThread(world)).lines).toEqual(['user: Why?', 'assistant: So.']);
  });

  test('keeps title, dates, project, calls and images, and can be continued', async ({ world }) => {
    const records = claudeSession([
      user([
        text('<system-reminder>Be brief.</system-reminder>'),
        text('Why is it \x1b[31mred\x1b[0m?'),
        { type: 'image', source: { type: 'base64', media_type: 'image/png', data: base64 } },
      ]),
      assistant('m1', { type: 'thinking', thinking: 'Look first.', signature: 'sealed' }),
      assistant('m1', text('Looking.')),
      assistant('m1', toolUse('t1', 'Read', { file_path: 'a.css' })),
      { type: 'progress' },
      assistant('m1', toolUse('t2', 'Write', { file_path: 'b.css', content: LONG })),
      user([toolResult('t2', 'Read-only', { is_error: true })]),
      user([toolResult('t1', [text(LONG)])]),
      assistant('m2', text('The rule says so.')),
      { type: 'custom-title', customTitle: 'Red button' },
      { type: 'ai-title', aiTitle: 'A colour question' },
    ]);
    const report = await importFiles(world, { 's.jsonl': jsonl(records) });
    expect(report).toMatchObject({ imported: 1, failed: [], skipped_records: 3 });

    const thread = await onlyThread(world);
    expect(thread).toMatchObject({
      title: 'Red button',
      user_id: 'local',
      project: '/projects/kiln',
      created_at: time(0),
      updated_at: time(8),
      session_id: null,
    });
    expect(thread.messages).toMatchObject([
      { role: 'user', text: 'Why is it red?', attachments: [{ name: 'image.png', image: { width: 6 } }] },
      {
        text: 'Looking.',
        model: 'claude-test',
        reasoning: [{ text: 'Look first.' }],
        tool_calls: [
          { id: 't1', target: 'a.css' },
          { id: 't2', full_input: {} },
        ],
      },
      { call_id: 't2', name: 'Write', status: 'error', text: 'Read-only' },
      { call_id: 't1', name: 'Read', target: 'a.css', status: 'ok' },
      { text: 'The rule says so.' },
    ]);
    expect(world.core.blobs.read(thread.messages[3].full.hash).toString()).toBe(LONG);

    world.model.reply('Still red.');
    expect(await world.say('And now?', { thread: thread.id })).toMatchObject({ status: 'completed' });
    const { messages } = world.model.requests.at(-1);
    expect(messages.map(({ role }) => role).join(' ')).toBe('system user assistant tool tool assistant user');
    expect(messages[3]).toMatchObject({
      tool_call_id: messages[2].tool_calls[0].id,
      content: expect.stringContaining('a line of output'),
    });
  });

  test('unwraps commands, keeps what was typed mid-turn, and marks going back', async ({ world }) => {
    const records = claudeSession([
      user('Caveat: do not answer these.', { isMeta: true }),
      user(
        '<command-name>/model</command-name>\n<command-message>model</command-message>\n<command-args>opus</command-args>',
      ),
      user('<local-command-stdout>Set model to \x1b[1mOpus\x1b[22m</local-command-stdout>'),
      user('<bash-input>ls</bash-input>'),
      user('<bash-stdout>a.css</bash-stdout><bash-stderr></bash-stderr>'),
      user('Paint it'),
      assistant('m1', toolUse('t1', 'Bash', { command: 'paint' })),
      { type: 'attachment', attachment: { type: 'queued_command', prompt: 'In blue' } },
      user([toolResult('t1', 'Painted')]),
      user('Leave it', { parentUuid: 'u4' }),
      user('We painted.', { isCompactSummary: true }),
    ]);
    await importFiles(world, { 's.jsonl': jsonl([...records, records[5]]) });
    const { title, lines, messages } = await onlyThread(world);
    expect(title).toBe('Paint it');
    expect(messages[2].agent).toBe('shell');
    expect(lines).toEqual([
      'user: /model opus',
      'system: Set model to Opus',
      'user: ls',
      'assistant: a.css',
      'user: Paint it',
      'assistant: ',
      'tool: Painted',
      'user: In blue',
      'system: The user went back here, abandoning the last 2 turns.',
      'user: Leave it',
      'system: We painted.',
    ]);
  });

  test('gives a subagent its own thread, and fetches output that was saved apart', async ({ world }) => {
    const saved =
      '<persisted-output>\nOutput too large. Full output saved to: /elsewhere/tool-results/b1.txt\n</persisted-output>';
    const side = (agentId, words) => jsonl(claudeSession([user(words, { isSidechain: true, agentId })]));
    const report = await importFiles(world, {
      'p/session-1.jsonl': jsonl(
        claudeSession([
          { type: 'summary', summary: 'Building', leafUuid: 'u2' },
          { type: 'summary', summary: 'Another session', leafUuid: 'x' },
          user('Build'),
          assistant('m', toolUse('t', 'Bash', {})),
          user([toolResult('t', saved)]),
        ]),
      ),
      'p/session-1/tool-results/b1.txt': LONG,
      'p/session-1/subagents/agent-a1.jsonl': side('a1', 'Find the tests'),
      'p/session-1/subagents/agent-a2.jsonl': side('a2', 'Warmup'),
      'p/titles.jsonl': jsonl([{ type: 'summary', summary: 'Elsewhere', leafUuid: 'x' }]),
    });
    expect(report).toMatchObject({ imported: 2, empty: 2, failed: [] });
    const [main, subagent] = await threadsOf(world);
    expect(main.title).toBe('Building');
    expect(subagent.title).toBe('Subagent: Find the tests');
    expect(main.messages[2].full.size).toBe(LONG.length);
  });
});

describe('Codex', () => {
  const ID = '0199aaaa-0000-7000-8000-000000000001';
  const line = (type, payload) => ({ timestamp: time(1), type, payload });
  const item = (payload) => line('response_item', payload);
  const message = (role, ...content) => ({ type: 'message', role, content });
  const input = (words) => ({ type: 'input_text', text: words });

  test('takes one stream, pairs late results, and reads zstd and the index of names', async ({ world }) => {
    const records = [
      line('session_meta', { id: ID, timestamp: time(0), cwd: '/projects/kiln' }),
      item(message('developer', input('Permissions'))),
      item(message('user', input('<environment_context>\n</environment_context>'))),
      line('turn_context', { model: 'gpt-test' }),
      line('event_msg', { type: 'user_message', message: 'Run it' }),
      item(
        message(
          'user',
          input('<image>'),
          { type: 'input_image', image_url: `data:image/png;base64,${base64}` },
          input('</image>'),
          input('Run it'),
        ),
      ),
      item({ type: 'reasoning', summary: [{ type: 'summary_text', text: 'Try make.' }], content: null }),
      item({ type: 'function_call', name: 'shell', call_id: 'c1', arguments: '{"command":["make","all"]}' }),
      item({ type: 'custom_tool_call', name: 'apply_patch', call_id: 'c2', input: '*** Begin Patch' }),
      item({
        type: 'function_call_output',
        call_id: 'c1',
        output: '{"output":"No rule","metadata":{"exit_code":2}}',
      }),
      item(message('assistant', { type: 'output_text', text: 'It fails.' })),
      line('event_msg', { type: 'agent_message', message: 'It fails.' }),
      item({ type: 'custom_tool_call_output', call_id: 'c2', output: [input('Patched')] }),
      line('event_msg', { type: 'turn_aborted' }),
      line('a_new_kind', {}),
    ];
    await importFiles(world, {
      [`sessions/2025/03/04/rollout-${ID}.jsonl.zst`]: zstdCompressSync(jsonl(records)),
      'session_index.jsonl': jsonl([
        { id: ID, thread_name: 'First' },
        { id: ID, thread_name: 'Broken build' },
      ]),
    });
    const thread = await onlyThread(world);
    expect(thread).toMatchObject({ title: 'Broken build', project: '/projects/kiln', created_at: time(0) });
    expect(thread.messages).toMatchObject([
      { text: 'Run it', attachments: [{ media_type: 'image/png' }] },
      {
        model: 'gpt-test',
        reasoning: [{ text: 'Try make.' }],
        tool_calls: [{ target: 'make all' }, { input: { input: '*** Begin Patch' } }],
      },
      { call_id: 'c1', status: 'error', text: 'No rule' },
      { call_id: 'c2', status: 'ok', text: 'Patched' },
      { text: 'It fails.' },
    ]);
    expect(world.events(thread.id)).toContainEqual(
      expect.objectContaining({ type: 'turn_end', status: 'stopped' }),
    );
  });

  test('reads its earlier layouts, and a file with only events', async ({ world }) => {
    await importFiles(world, {
      'bare.jsonl': jsonl([
        { id: 'a', timestamp: time(0), instructions: null },
        { record_type: 'state' },
        message('user', input('Bare')),
      ]),
      'events.jsonl': jsonl([
        line('session_meta', { id: 'b' }),
        line('event_msg', { type: 'user_message', message: 'Events' }),
      ]),
      'object.json': JSON.stringify(
        { session: { id: 'c', timestamp: time(0) }, items: [message('user', input('Object'))] },
        null,
        2,
      ),
    });
    expect((await threadsOf(world)).flatMap(({ lines }) => lines)).toEqual([
      'user: Bare',
      'user: Events',
      'user: Object',
    ]);
  });
});

test('pi: reads every role, and a session that pi has since given ids is the same one', async ({ world }) => {
  const header = { type: 'session', id: 'pi-1', timestamp: time(0), cwd: '/projects/kiln' };
  const entries = [
    { role: 'user', content: [text('See'), { type: 'image', mimeType: 'image/png', data: base64 }] },
    { role: 'assistant', content: [{ type: 'toolCall', id: 'c1', name: 'read', arguments: { path: 'a' } }] },
    { role: 'toolResult', toolCallId: 'c1', toolName: 'read', content: [text('A')], isError: false },
    {
      role: 'assistant',
      content: [text('Half'), { type: 'toolCall', id: 'c2', name: 'edit' }],
      stopReason: 'aborted',
    },
    { role: 'bashExecution', command: 'false', output: 'no', exitCode: 1 },
  ].map((message, index) => ({ type: 'message', timestamp: time(index), message }));
  const name = { type: 'session_info', name: 'Looking' };
  await importFiles(world, { 's.jsonl': jsonl([header, ...entries, name]) });
  expect(await onlyThread(world)).toMatchObject({
    title: 'Looking',
    messages: [
      { text: 'See', attachments: [{ image: { height: 4 } }] },
      { tool_calls: [{ input: { path: 'a' } }] },
      { call_id: 'c1', text: 'A' },
      { text: 'Half', interrupted: true },
      { call_id: 'c2', status: 'stopped' },
      { agent: 'shell', text: 'false' },
      { text: 'no', command: { status: 'error', exit_code: 1 } },
    ],
  });

  const linked = entries.map((entry, index) => ({ ...entry, id: `e${index}`, parentId: `e${index - 1}` }));
  const report = await importFiles(world, { 's.jsonl': jsonl([{ ...header, version: 3 }, ...linked, name]) });
  expect(report).toMatchObject({ imported: 0, updated: 0, unchanged: 1 });
});

test('agentty: reads its blobs and no other file, and both layouts of a thread as one', async ({ world }) => {
  const meta = { id: 'abcdef0123', title: 'Glaze', created_at: seconds(0) };
  const messages = [
    {
      role: 'user',
      text: 'Read \x01ATT:0\x01',
      timestamp: seconds(1),
      images: [{ media_type: 'image/png', blob: 'picture' }],
      attachments: [{ kind: 'paste', body: btoa('pasted words') }],
    },
    {
      role: 'assistant',
      text: 'Done',
      thinking: 'Hm',
      timestamp: seconds(1),
      tool_calls: [
        { id: 'c1', name: 'bash', args: { command: 'ls' }, status: 'done', output_blob: 'output' },
        { id: 'c2', name: 'read', args: {}, status: 5, output_blob: '../../private.txt' },
      ],
    },
  ];
  const report = await importFiles(world, {
    'threads/abcdef0123.json': JSON.stringify({ ...meta, messages }, null, 2),
    'threads/abcdef0123.jsonl': jsonl(messages.map((message, index) => ({ id: `m${index}`, ...message }))),
    'threads/abcdef0123.meta.json': JSON.stringify(meta),
    'threads/blobs/picture': PICTURE,
    'threads/blobs/output': LONG,
    'private.txt': 'not part of the history',
  });
  expect(report).toMatchObject({ imported: 1, unchanged: 1, failed: [] });
  expect(await onlyThread(world)).toMatchObject({
    title: 'Glaze',
    created_at: time(0),
    messages: [
      { text: 'Read [paste.txt]', attachments: [{ size: PICTURE.length }, { text: { size: 12 } }] },
      { text: 'Done', reasoning: [{ text: 'Hm' }] },
      { target: 'ls', full: { size: LONG.length } },
      { status: 'denied', text: '[The history no longer holds this output.]' },
    ],
  });
});
