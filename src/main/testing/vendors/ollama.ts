// Ollama's own API, as `real/local-servers.test.ts` finds it.
import { modelList, type Vendor } from './vendor.ts';

const BYTES_PER_TOKEN = 3;

/** It has one model, `small`. */
export function ollama({
  capabilities = ['completion', 'tools', 'thinking'],
  trained = 131_072,
  parameters = '',
  loadedWith = 0,
} = {}): Vendor {
  const model_info = { 'general.architecture': 'llama', 'llama.context_length': trained };
  return {
    chatPath: /^\/api\/chat$/,
    contentType: 'application/x-ndjson',
    pages: {
      '/v1/models': modelList('small:latest'),
      '/api/version': () => ({ version: '0.24.0' }),
      '/api/ps': () => ({ models: loadedWith ? [{ name: 'small:latest', context_length: loadedWith }] : [] }),
      '/api/show': ({ model }) =>
        model.startsWith('small')
          ? { capabilities, parameters, model_info }
          : { status: 404, message: `model '${model}' not found` },
    },
    error: (error) => ({ error }),
    rules: [
      ({ tools }) => tools && !capabilities.includes('tools') && 'small does not support tools',
      ({ think }) => think && !capabilities.includes('thinking') && '"small" does not support thinking',
      ({ truncate, options, messages, tools }) =>
        truncate === false &&
        JSON.stringify([messages, tools]).length / BYTES_PER_TOKEN > options.num_ctx &&
        'the input length exceeds the context length',
    ],
    writer(write) {
      const send = (message: object, rest = {}) =>
        write(
          `${JSON.stringify({ message: { role: 'assistant', content: '', ...message }, done: false, ...rest })}\n`,
        );
      return {
        text: (content) => send({ content }),
        reasoning: (thinking) => send({ thinking }),
        call: ({ name, json, id }) =>
          send({ tool_calls: [{ id, function: { name, arguments: JSON.parse(json) } }] }),
        end: ({ finish = 'stop', inputTokens }) =>
          send({}, { done: true, done_reason: finish, prompt_eval_count: inputTokens, eval_count: 20 }),
      };
    },
  };
}
