// The Gemini API.
import { event, type Vendor } from './vendor.ts';

const partsWith = (content, field: string) => content?.parts.filter((part) => field in part) ?? [];

export const google: Vendor = {
  chatPath: /^\/v1beta\/models\/[^/]+:streamGenerateContent$/,
  pages: {
    '/v1beta/models': () => ({
      models: [{ name: 'models/test-model', supportedGenerationMethods: ['generateContent'] }],
    }),
  },
  needsKey: true,
  keyHeader: 'x-goog-api-key',
  rules: [
    ({ contents }) =>
      contents.some((content) =>
        partsWith(content, 'functionCall')
          .slice(0, 1)
          .some((part) => !part.thoughtSignature),
      ) && 'Function call is missing a thought_signature',
    ({ contents }) =>
      contents.some(
        (content, index) =>
          partsWith(content, 'functionCall').length !==
          partsWith(contents[index + 1], 'functionResponse').length,
      ) && 'The number of function response parts must equal the number of function call parts',
  ],
  writer(write) {
    const part = (fields: object) =>
      write(event({ candidates: [{ content: { role: 'model', parts: [fields] } }] }));
    return {
      text: (text) => part({ text }),
      reasoning: (text) => part({ text, thought: true }),
      call: ({ name, json }) =>
        part({ functionCall: { name, args: JSON.parse(json) }, thoughtSignature: 'signed' }),
      end: ({ inputTokens }) =>
        write(
          event({
            candidates: [{ finishReason: 'STOP' }],
            usageMetadata: { promptTokenCount: inputTokens, candidatesTokenCount: 20 },
          }),
        ),
    };
  },
};
