// A short conversation with a call in each format that Clew imports.
import { logText, prompt, reply } from '../../src/main/testing/write-thread.ts';
import {
  assistant,
  chatgptChat,
  claudeSession,
  PICTURE,
  seconds,
  text,
  time,
  toolResult,
  toolUse,
  user,
} from '../../src/main/transfer/testing/histories.ts';

const data = PICTURE.toString('base64');
const codexItem = (payload: object) => ({ timestamp: time(1), type: 'response_item', payload });
const piMessage = (message: object, at: number) => ({
  type: 'message',
  id: `e${at}`,
  parentId: `e${at - 1}`,
  timestamp: time(at),
  message,
});

export const HISTORIES = {
  'Claude Code': {
    name: 'session.jsonl',
    records: claudeSession([
      user([text('Look'), { type: 'image', source: { type: 'base64', media_type: 'image/png', data } }]),
      assistant('m1', { type: 'thinking', thinking: 'Hm' }, toolUse('t1', 'Read', { file_path: 'a' })),
      user([toolResult('t1', [text('A')])]),
      assistant('m2', text('Seen')),
    ]),
  },
  Codex: {
    name: 'rollout.jsonl',
    records: [
      { timestamp: time(0), type: 'session_meta', payload: { id: 'c', timestamp: time(0), cwd: '/kiln' } },
      codexItem({ type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Run' }] }),
      codexItem({ type: 'function_call', name: 'shell', call_id: 'c1', arguments: '{"command":["ls"]}' }),
      codexItem({ type: 'function_call_output', call_id: 'c1', output: 'a' }),
      codexItem({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Ran' }] }),
    ],
  },
  pi: {
    name: 'session.jsonl',
    records: [
      { type: 'session', version: 3, id: 'p', timestamp: time(0), cwd: '/kiln' },
      ...[
        { role: 'user', content: [text('Read')] },
        { role: 'assistant', content: [{ type: 'toolCall', id: 'c1', name: 'read', arguments: {} }] },
        { role: 'toolResult', toolCallId: 'c1', toolName: 'read', content: [text('A')], isError: false },
        { role: 'bashExecution', command: 'ls', output: 'a', exitCode: 0 },
      ].map(piMessage),
    ],
  },
  agentty: {
    name: 'abcdef0123.json',
    records: {
      id: 'abcdef0123',
      title: 'Glaze',
      created_at: seconds(0),
      messages: [
        { role: 'user', text: 'List', timestamp: seconds(1) },
        {
          role: 'assistant',
          text: 'Listed',
          timestamp: seconds(2),
          tool_calls: [{ id: 'c1', name: 'bash', args: {}, status: 'done', output: 'a' }],
        },
      ],
    },
  },
  ChatGPT: { name: 'conversations.json', records: [chatgptChat('a')] },
  'Claude.ai': {
    name: 'conversations.json',
    records: [
      {
        uuid: 'c',
        name: 'Recipe',
        created_at: time(0),
        chat_messages: [
          {
            uuid: 'm1',
            sender: 'human',
            text: 'Halve',
            attachments: [{ file_name: 'a', extracted_content: '4' }],
          },
          {
            uuid: 'm2',
            sender: 'assistant',
            content: [toolUse(null, 'repl', {}), toolResult(null, [text('2')])],
          },
        ],
      },
    ],
  },
  Clew: {
    name: 'thread.jsonl',
    records: logText([
      prompt('One'),
      reply('Two'),
      prompt('Three'),
      { type: 'rewind', scope: 'chat', visible: [[1, 2]], was_visible: [[1, 3]], to_turn: 2 },
    ])
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  },
};
