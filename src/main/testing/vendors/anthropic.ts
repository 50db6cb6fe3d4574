// Anthropic's Messages API, as it is for the models that bind their thinking to the request.
import { createHash } from 'node:crypto';
import { event, modelList, toolProblem, type Rule, type Vendor } from './vendor.ts';

interface Block {
  type: string;
  text: string;
  thinking: string;
  signature: string;
  id: string;
  tool_use_id: string;
}

interface Message {
  role: string;
  content: string | Block[];
}

interface Request {
  system: unknown;
  tools?: { name: string; input_schema: object }[];
  messages: Message[];
}

const withoutCacheMarks = (key: string, value: unknown) => (key === 'cache_control' ? undefined : value);

/** Covers the system prompt, the tools, the earlier messages, and the block's own text and place. */
const sign = ({ system, tools }: Request, earlier: object[], place: number, thinking: string) =>
  createHash('sha256')
    .update(JSON.stringify([system, tools, earlier, place, thinking], withoutCacheMarks))
    .digest('base64');

const asBlocks = (content: Message['content']) =>
  typeof content === 'string' ? [{ type: 'text', text: content } as Block] : content;

const thinkingIsBound: Rule<Request> = (request) =>
  request.messages.some(({ content }, index) =>
    asBlocks(content).some(
      ({ type, thinking, signature }, place) =>
        type === 'thinking' && signature !== sign(request, request.messages.slice(0, index), place, thinking),
    ),
  ) && 'Invalid `signature` in `thinking` block. The block is bound to a different conversation';

const blocksOf = (message: Message | undefined, type: string) =>
  asBlocks(message?.content ?? []).filter((block) => block.type === type);

const everyCallAnswered: Rule<Request> = ({ messages }) =>
  [undefined, ...messages].some(
    (message, next) =>
      String(
        blocksOf(message, 'tool_use')
          .map(({ id }) => id)
          .sort(),
      ) !==
      String(
        blocksOf(messages[next], 'tool_result')
          .map(({ tool_use_id }) => tool_use_id)
          .sort(),
      ),
  ) && 'Each `tool_use` block must have a `tool_result` block in the next message';

const anyBlock = (messages: Message[], type: string, isWrong: (block: Block) => boolean) =>
  messages.some((message) => blocksOf(message, type).some(isWrong));

export const anthropic: Vendor<Request> = {
  chatPath: /^\/v1\/messages$/,
  pages: { '/v1/models': modelList('claude-haiku-4-5', 'claude-sonnet-5-5') },
  needsKey: true,
  keyHeader: 'x-api-key',
  error: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
  rules: [
    thinkingIsBound,
    everyCallAnswered,
    ({ tools = [] }) => tools.map(({ name, input_schema }) => toolProblem(name, input_schema)).find(Boolean),
    ({ messages }) =>
      messages.findLast(({ role }) => role !== 'system')?.role !== 'user' &&
      'The conversation must end with a user message',
    ({ messages }) =>
      anyBlock(messages, 'text', ({ text }) => text.trim() === '') &&
      'text content blocks must contain non-whitespace text',
    ({ messages }) =>
      anyBlock(messages, 'tool_use', ({ id }) => !/^[\w-]+$/.test(id)) &&
      'tool_use.id: String should match pattern',
  ],
  writer(write, request, number) {
    const send = (type: string, fields = {}) => write(`event: ${type}\n${event({ type, ...fields })}`);
    let index = -1;
    async function block(content_block: object, ...deltas: object[]) {
      await send('content_block_start', { index: ++index, content_block });
      for (const delta of deltas) await send('content_block_delta', { index, delta });
      await send('content_block_stop', { index });
    }
    void send('message_start', {
      message: { id: `msg_${number}`, role: 'assistant', usage: { input_tokens: 100 } },
    });
    return {
      text: (text) => block({ type: 'text', text: '' }, { type: 'text_delta', text }),
      reasoning: (thinking) =>
        block(
          { type: 'thinking', thinking: '' },
          { type: 'thinking_delta', thinking },
          { type: 'signature_delta', signature: sign(request, request.messages, index + 1, thinking) },
        ),
      call: ({ name, json, id = `toolu_${number}_${index + 1}` }) =>
        block({ type: 'tool_use', id, name, input: {} }, { type: 'input_json_delta', partial_json: json }),
      async end({ finish, calls }) {
        const stop_reason = finish === 'length' ? 'max_tokens' : calls > 0 ? 'tool_use' : 'end_turn';
        await send('message_delta', { delta: { stop_reason }, usage: { output_tokens: 20 } });
        await send('message_stop');
      },
    };
  },
};
