import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rewindThread } from '../../conversation/rewind/rewind.ts';
import { expect, test } from '../../testing/home.ts';
import {
  chatgptChat,
  importFiles,
  onlyThread,
  PICTURE,
  said,
  text,
  threadsOf,
  time,
  toolResult,
  toolUse,
  writeZip,
} from '../testing/histories.ts';

test('ChatGPT: follows the shown branch, with its tools, reasoning, citations and uploads', async ({
  world,
}) => {
  const pointer = (id) => ({ content_type: 'image_asset_pointer', asset_pointer: `sediment://${id}` });
  const citation = '\ue200cite\ue202turn0search0\ue201';
  const chat = chatgptChat('a', [
    said('system', 'Hidden', { metadata: { is_visually_hidden_from_conversation: true } }),
    {
      author: { role: 'user' },
      content: { content_type: 'multimodal_text', parts: [pointer('file_01'), pointer('file_02'), 'Sum it'] },
      metadata: { attachments: [{ id: 'file_01', name: 'bill.png' }] },
    },
    {
      author: { role: 'assistant' },
      content: { content_type: 'thoughts', thoughts: [{ summary: 'Adding', content: 'Two rows.' }] },
    },
    { author: { role: 'assistant' }, recipient: 'python', content: { content_type: 'code', text: '2 + 3' } },
    { author: { role: 'tool', name: 'python' }, content: { content_type: 'execution_output', text: '5' } },
    said('assistant', `Five. ${citation}\ue200navlist\ue201`, {
      metadata: {
        model_slug: 'gpt-test',
        content_references: [{ matched_text: citation, alt: '([Sums](https://example.com))' }],
      },
    }),
  ]);
  chat.mapping.old = { parent: 'n2', message: said('assistant', 'A reply that was regenerated') };
  const zip = await writeZip(join(world.root, 'export.zip'), {
    'conversations.json': JSON.stringify([chat]),
    'user.json': '{"id":"u"}',
    'user-1/file_01.dat': PICTURE,
  });

  expect(await world.core.transfer.import([zip])).toMatchObject({
    imported: 1,
    failed: [],
    replaced_messages: 0,
  });
  expect(await onlyThread(world)).toMatchObject({
    title: 'Chat a',
    created_at: time(0),
    project: null,
    messages: [
      {
        text: 'Sum it',
        at: '2025-03-04T09:00:01.250Z',
        attachments: [
          { name: 'bill.png', media_type: 'image/png' },
          { name: 'file_02', problem: 'the imported history did not include it' },
        ],
      },
      { reasoning: [{ text: 'Adding\n\nTwo rows.' }], tool_calls: [{ name: 'python', target: '2 + 3' }] },
      { role: 'tool', name: 'python', target: '2 + 3', text: '5' },
      { text: 'Five. ([Sums](https://example.com))', model: 'gpt-test' },
    ],
  });
});

test('ChatGPT: older citations become links, or the name of the file', async ({ world }) => {
  const reply = '😀 Yes【10†source】. See【3:0†notes】, not 【this】 or【0†source】.';
  const at = (marker) => Array.from(reply.slice(0, reply.indexOf(marker))).length;
  const citations = [
    { start_ix: at('【10'), metadata: { title: 'A [b]', url: 'https://example.com/a_(b)' } },
    { start_ix: at('【3'), metadata: { name: 'notes.md' } },
    { start_ix: at('【0'), invalid_reason: 'Not a quote' },
  ];
  const chat = chatgptChat('a', [
    said('user', 'Is it?'),
    said('assistant', reply, { metadata: { citations } }),
  ]);
  await importFiles(world, { 'conversations.json': JSON.stringify([chat]) });
  expect((await onlyThread(world)).messages[1].text).toBe(
    '😀 Yes ([A \\[b\\]](https://example.com/a_%28b%29)). See (notes.md), not 【this】 or【0†source】.',
  );
});

test('ChatGPT: edits and retries become branches, once', async ({ world }) => {
  const turns = ['Ask', 'Tell', 'More', 'Done'].map((words, at) =>
    said(at % 2 ? 'assistant' : 'user', words),
  );
  const chat = chatgptChat('a', turns);
  const add = (id, parent, role, second) =>
    (chat.mapping[id] = { parent, message: { id, create_time: second, ...said(role, id) } });
  add('First ask', 'n0', 'user', 1);
  add('Old answer', 'First ask', 'assistant', 2);
  add('New answer', 'First ask', 'assistant', 3);
  add('Retried', 'n3', 'assistant', 4);
  const files = () => ({ 'conversations.json': JSON.stringify([chat]) });
  expect(await importFiles(world, files())).toMatchObject({ imported: 1, replaced_messages: 0 });
  const { id, lines } = await onlyThread(world);
  expect(lines).toEqual(['user: Ask', 'assistant: Tell', 'user: More', 'assistant: Done']);
  expect(await importFiles(world, files())).toMatchObject({ unchanged: 1, replaced_messages: 0 });
  add('Too late', 'n1', 'assistant', 5);
  expect(await importFiles(world, files())).toMatchObject({ unchanged: 1, replaced_messages: 1 });

  const { branches } = await world.core.threads.read(id, (reader) => reader.branchTree());
  const ways = [];
  for (const { id: branch } of branches) {
    await rewindThread(world.core, id, { branch: String(branch) });
    ways.push((await onlyThread(world)).messages.map((message) => message.text).join(' > '));
  }
  expect(ways).toEqual([
    'First ask > Old answer',
    'First ask > New answer',
    'Ask > Tell > More > Retried',
    'Ask > Tell > More > Done',
  ]);
});

test('ChatGPT: an export in several files has true counts, and names each broken chat', async ({ world }) => {
  const loop = chatgptChat('loop');
  loop.mapping.n0.parent = 'n2';
  const unparsable = JSON.stringify(chatgptChat('syntax')).replace('"mapping":', '"mapping"');
  const report = await importFiles(world, {
    'conversations-000.json': JSON.stringify([
      chatgptChat('a'),
      { ...chatgptChat('shape'), mapping: 7 },
      loop,
    ]),
    'conversations-001.json': `[${unparsable},${JSON.stringify({ ...chatgptChat('b'), current_node: null })},${JSON.stringify(chatgptChat('blank', []))}]`,
    'conversations-002.json': JSON.stringify([
      chatgptChat('c', [said('user', 'Kept'), { author: 3 }]),
      chatgptChat('cut'),
    ]).slice(0, -40),
  });
  expect(report).toMatchObject({ imported: 3, empty: 1 });
  expect(report.failed.map(({ source, reason }) => `${source.split(/conversations-/)[1]} ${reason}`)).toEqual(
    [
      expect.stringMatching(/^000.json, record 2 \("Chat shape"\) It is not of the expected shape \(mapping/),
      '000.json, record 3 ("Chat loop") Its messages form a loop.',
      '001.json, record 1 ("Chat syntax") It is not valid JSON.',
      '002.json, record 1 ("Chat c") The rest was read, but message 2 is not of the expected shape.',
      '002.json, record 2 ("Chat cut") It has no end, so nothing after it could be read.',
    ],
  );
  expect((await threadsOf(world)).map(({ lines }) => lines)).toEqual([
    ['user: Ask a', 'assistant: Tell a'],
    ['user: Ask b', 'assistant: Tell b'],
    ['user: Kept'],
  ]);
});

test('ChatGPT: a missing node costs only its message', async ({ world }) => {
  const chat = chatgptChat(
    'a',
    ['One', 'Two', 'Three', 'Four'].map((words) => said('user', words)),
  );
  delete chat.mapping.n3;
  await importFiles(world, { 'conversations.json': JSON.stringify([chat]) });
  expect((await onlyThread(world)).lines).toEqual(['user: One', 'user: Two', 'user: Four']);
});

test('ChatGPT: a later export with another branch adds it, and says so', async ({ world }) => {
  const chat = chatgptChat('a');
  await importFiles(world, { 'conversations.json': JSON.stringify([chat]) });
  chat.mapping.again = { parent: 'n1', message: { id: 'again', ...said('assistant', 'Told again') } };
  const later = JSON.stringify([{ ...chat, current_node: 'again' }]);
  expect(await importFiles(world, { 'conversations.json': later })).toMatchObject({ updated: 1 });
  expect((await onlyThread(world)).lines).toEqual([
    'user: Ask a',
    'assistant: Tell a',
    expect.stringMatching(/^system: What follows was said in ChatGPT/),
    'assistant: Told again',
  ]);
});

test('Claude.ai: reads blocks and attachments, from a zip inside a zip', async ({ world }) => {
  const chat = {
    uuid: 'c1',
    name: 'Recipe',
    created_at: '2025-03-04T09:00:00.000123Z',
    chat_messages: [
      {
        uuid: 'm1',
        sender: 'human',
        text: 'Halve this',
        content: [],
        attachments: [{ file_name: 'cake.txt', extracted_content: '4 eggs' }],
        files: [{ file_name: 'cake.txt' }, { file_name: 'cake.jpg' }],
      },
      {
        uuid: 'm2',
        sender: 'assistant',
        text: 'All of it run together',
        content: [
          { type: 'thinking', thinking: 'Divide.' },
          toolUse(null, 'repl', { code: '4/2' }),
          toolResult(null, [text('2')]),
          text('2 eggs'),
        ],
      },
    ],
  };
  const inner = await writeZip(join(world.root, 'inner.zip'), {
    'conversations.json': JSON.stringify([chat, { ...chat, uuid: 'c2', chat_messages: [] }]),
  });
  const outer = await writeZip(join(world.root, 'outer'), {
    'parts/conversations-000.zip': readFileSync(inner),
  });
  expect(await world.core.transfer.import([outer])).toMatchObject({ imported: 1, empty: 1, failed: [] });
  const { messages, ...thread } = await onlyThread(world);
  expect(thread).toMatchObject({ title: 'Recipe', created_at: time(0), updated_at: time(0) });
  expect(messages).toMatchObject([
    {
      text: 'Halve this',
      attachments: [
        { name: 'cake.txt', text: { size: 6 } },
        { name: 'cake.jpg', size: 0 },
      ],
    },
    { text: '', reasoning: [{ text: 'Divide.' }] },
    { name: 'repl', text: '2', call_id: messages[1].tool_calls[0].id },
    { text: '2 eggs' },
  ]);
});
