// The Responses API, at OpenAI, Azure and xAI.
import { compatible } from './chat.ts';
import { event, modelList, toolProblem, type Vendor } from './vendor.ts';

interface Tool {
  type: string;
  name: string;
  parameters: object;
  tools?: Tool[];
}

interface Item {
  type: string;
  call_id?: string;
  encrypted_content?: string;
  tools?: Tool[];
}

interface Request {
  input: Item[];
  tools?: Tool[];
  store?: boolean;
}

const itemsOf = (input: Item[], type: string) => input.filter((item) => item.type === type);
const callIds = (input: Item[], type: string) => String(itemsOf(input, type).map(({ call_id }) => call_id));

/** Such a tool takes any text. Tools may also be listed in an item of the input, and in namespaces. */
const isFreeform = ({ input }: Request, name: string) =>
  input
    .flatMap(({ tools = [] }) => tools)
    .flatMap((tool) => tool.tools ?? tool)
    .some((tool) => tool.type === 'custom' && tool.name === name);

export const responses: Vendor<Request> = {
  chatPath: /^\/v1\/responses$/,
  pages: { '/v1/models': modelList('test-model') },
  needsKey: true,
  rules: [
    ({ tools = [] }) => tools.map(({ name, parameters }) => toolProblem(name, parameters)).find(Boolean),
    ({ input }) =>
      callIds(input, 'function_call') !== callIds(input, 'function_call_output') &&
      'No tool output found for function call',
    ({ input, store }) =>
      store === false &&
      (itemsOf(input, 'item_reference').length > 0 ||
        itemsOf(input, 'reasoning').some((item) => !item.encrypted_content)) &&
      'Item not found. Items are not persisted when `store` is set to false',
  ],
  writer(write, request, number) {
    const send = (type: string, fields: object) => write(event({ type: `response.${type}`, ...fields }));
    const response = {
      id: `resp_${number}`,
      object: 'response',
      created_at: 1,
      model: request.model,
      output: [],
    };
    let output_index = -1;
    async function item(fields: object, ...between: [string, object][]) {
      const id = `item_${number}_${++output_index}`;
      await send('output_item.added', {
        output_index,
        item: { id, status: 'in_progress', ...fields, ...('content' in fields && { content: [] }) },
      });
      for (const [type, more] of between) await send(type, { item_id: id, output_index, ...more });
      await send('output_item.done', { output_index, item: { id, status: 'completed', ...fields } });
    }
    void send('created', { response });
    return {
      text: (delta) =>
        item(
          {
            type: 'message',
            role: 'assistant',
            content: [{ type: 'output_text', text: delta, annotations: [] }],
            phase: 'commentary',
          },
          ['output_text.delta', { content_index: 0, delta }],
        ),
      reasoning: (delta) =>
        item(
          { type: 'reasoning', summary: [], encrypted_content: 'sealed' },
          ['reasoning_summary_part.added', { summary_index: 0, part: { type: 'summary_text', text: '' } }],
          ['reasoning_summary_text.delta', { summary_index: 0, delta }],
        ),
      call: ({ name, json, index, id = `call_${number}_${index}` }) =>
        isFreeform(request, name)
          ? item({ type: 'custom_tool_call', call_id: id, name, input: json })
          : item({ type: 'function_call', call_id: id, name, arguments: json }),
      end: ({ inputTokens }) =>
        send('completed', {
          response: {
            ...response,
            status: 'completed',
            usage: { input_tokens: inputTokens, output_tokens: 20, total_tokens: inputTokens + 20 },
          },
        }),
    };
  },
};

export const azure: Vendor = {
  ...responses,
  chatPath: /^\/openai\/v1\/responses$/,
  pages: {},
  keyHeader: 'api-key',
};

/** A gateway to OpenAI itself, whose newest models reason beside tools only in the Responses API. */
export const openaiGateway: Vendor = {
  ...responses,
  chatPath: /^\/v1\/(responses|chat\/completions)$/,
  rules: [
    ({ messages, tools, reasoning_effort }) =>
      messages &&
      tools &&
      reasoning_effort !== 'none' &&
      'Function tools with reasoning_effort are not supported in /v1/chat/completions. Please use /v1/responses instead.',
  ],
  writer: (write, request, number) =>
    (request.messages ? compatible : responses).writer(write, request, number),
};
