// Chat Completions, and the vendors that speak it with rules of their own.
import { event, modelList, toolProblem, type Rule, type Vendor } from './vendor.ts';

export interface ModelRequest {
  model: string;
  messages: {
    role: string;
    content: unknown;
    tool_calls?: { id: string }[];
    tool_call_id?: string;
    reasoning_content?: string;
    reasoning_details?: object[];
  }[];
  tools?: { function: { name: string; parameters: object } }[];
}

const chatWriter =
  ({
    thought = (text: string): object => ({ reasoning_content: text }),
    callId = (number: number, index: number) => `call_${number}_${index}`,
    usageApart = true,
  } = {}): Vendor['writer'] =>
  (write, _request, number) => {
    const send = (chunk: object) => write(event({ id: `reply-${number}`, ...chunk }));
    const delta = (fields: object, finish_reason?: string) =>
      send({ choices: [{ index: 0, delta: fields, finish_reason }] });
    return {
      text: (content) => delta({ content }),
      reasoning: (text) => delta(thought(text)),
      call: ({ name, json, index, id = callId(number, index) }) =>
        delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: json } }] }),
      async end({ finish, inputTokens: prompt_tokens, calls }) {
        const usage = { prompt_tokens, completion_tokens: 20, total_tokens: prompt_tokens + 20 };
        const last = {
          choices: [{ index: 0, delta: {}, finish_reason: finish ?? (calls > 0 ? 'tool_calls' : 'stop') }],
        };
        for (const chunk of usageApart ? [last, { choices: [], usage }] : [{ ...last, usage }])
          await send(chunk);
        await write('data: [DONE]\n\n');
      },
    };
  };

const callIds = (messages: ModelRequest['messages']) =>
  messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));

const everyCallAnswered: Rule<ModelRequest> = ({ messages }) => {
  const waiting = new Set<string>();
  for (const message of messages) {
    if (message.role === 'tool' ? !waiting.delete(message.tool_call_id ?? '') : waiting.size > 0)
      return "Each of 'tool_calls' must be followed at once by one message with the role 'tool'";
    for (const id of callIds([message])) waiting.add(id);
  }
  return waiting.size > 0 && "The last 'tool_calls' have no results";
};

const plainTools: Rule<ModelRequest> = ({ tools }) =>
  tools?.length === 0
    ? "'tools' must not be empty"
    : tools?.map(({ function: { name, parameters } }) => toolProblem(name, parameters)).find(Boolean);

const withoutField =
  (field: string): Rule<ModelRequest> =>
  ({ messages }) =>
    messages.some((message) => field in message) && `property '${field}' is unsupported`;

export const compatible: Vendor = {
  chatPath: /^\/v1\/chat\/completions$/,
  pages: { '/v1/models': modelList('test-model', 'other-model') },
  rules: [everyCallAnswered, plainTools],
  writer: chatWriter(),
};

const hosted = (own: Partial<Vendor<ModelRequest>>): Vendor => ({
  ...compatible,
  needsKey: true,
  ...own,
  rules: [...compatible.rules, ...(own.rules ?? [])],
});

export const deepseek = hosted({
  rules: [
    ({ messages }) =>
      messages.some((message) => message.tool_calls && message.reasoning_content === undefined) &&
      'The reasoning_content in the thinking mode must be passed back to the API.',
  ],
});

export const openrouter = hosted({
  publicPages: true,
  rules: [
    // Of the calls that it made itself.
    ({ messages }) =>
      messages.some(
        (message) => callIds([message])[0]?.startsWith('call_') && !message.reasoning_details?.length,
      ) && 'Function call is missing a thought_signature',
  ],
  writer: chatWriter({
    thought: (text) => ({
      reasoning: text,
      reasoning_details: [
        { type: 'reasoning.text', text, signature: 'signed', format: 'anthropic-claude-v1' },
      ],
    }),
  }),
});

export const cerebras = hosted({
  rules: [withoutField('reasoning_content')],
  error: (message) => ({
    message,
    type: 'invalid_request_error',
    param: 'messages',
    code: 'wrong_api_format',
  }),
  writer: chatWriter({ thought: (reasoning) => ({ reasoning }) }),
});

export const groq = hosted({
  chatPath: /^\/openai\/v1\/chat\/completions$/,
  pages: { '/openai/v1/models': modelList('test-model', 'whisper-large-v3') },
  rules: [withoutField('reasoning_content')],
  writer: chatWriter({ thought: (reasoning) => ({ reasoning }) }),
});

export const together = hosted({
  pages: {
    '/v1/models': () => [
      { id: 'test-model', type: 'chat', context_length: 65_536 },
      { id: 'painter', type: 'image' },
    ],
  },
  writer: chatWriter({ thought: (reasoning) => ({ reasoning }) }),
});

export const mistral = hosted({
  rules: [
    withoutField('reasoning_content'),
    ({ messages }) => {
      const id = callIds(messages).find((candidate) => !/^[a-z0-9]{9}$/i.test(candidate));
      return id && `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`;
    },
    ({ messages }) =>
      messages.some(({ role }, index) => role === 'user' && messages[index - 1]?.role === 'tool') &&
      "Unexpected role 'user' after role 'tool'",
  ],
  error: (message) => ({ object: 'error', message, type: 'invalid_request_error', param: null, code: null }),
  writer: chatWriter({
    thought: (text) => ({ content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] }),
    usageApart: false,
    callId: (number, index) => `M${number}x${index}`.padEnd(9, 'm'),
  }),
});
