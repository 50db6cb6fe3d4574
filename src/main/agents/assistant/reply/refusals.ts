// What a server's refusal teaches about its model, so that the request can be made again in a form that it takes.
import type { LanguageModelV4Message } from '@ai-sdk/provider';
import type { Model } from '../model.ts';
import type { ProviderError } from '../providers/provider-errors.ts';

/** What the refused request held. */
export interface Refused {
  model: Model;
  messages: LanguageModelV4Message[];
  hadEffort: boolean;
}

interface Remedy {
  refusal: RegExp;
  /** False once it has been tried, or if the request did not hold what it takes away. */
  applies(request: Refused): boolean;
  change: Partial<Model>;
  /** What the user loses by it. */
  loss?: string;
}

const mediaTypes = ({ messages }: Refused) =>
  messages
    .flatMap(({ role, content }) => (role === 'user' ? content : []))
    .flatMap((part) => (part.type === 'file' ? part.mediaType : []));

const ABOUT_FILES = /image|vision|multimodal|pdf|document|content must be a string/i;

const REMEDIES: Remedy[] = [
  {
    // OpenAI's newest models reason beside tools only there.
    refusal: /use (the )?(\/v1\/)?responses/i,
    applies: ({ model }) => model.protocol === 'openai-chat',
    change: { protocol: 'openai-responses' },
  },
  {
    refusal:
      /bound to a different conversation|invalid `?signature|encrypted.content|reasoning(_content)?['"`]? is unsupported|(unknown|unrecognized|unexpected|extra).{0,80}reasoning_content|reasoning_content.{0,80}(not permitted|not allowed)/i,
    applies: ({ model }) => model.replaysReasoning,
    change: { replaysReasoning: false },
  },
  {
    refusal: /reasoning[_. ]?effort|does not support (thinking|reasoning)|think value/i,
    applies: ({ model, hadEffort }) => model.effort && hadEffort,
    change: { effort: false },
    loss: 'refused the reasoning effort that was chosen, so it uses its own',
  },
  {
    refusal: /tool[_ ]?(call|use)[_. ]?ids?\b/i,
    applies: ({ model }) => model.keepsCallIds,
    change: { keepsCallIds: false },
  },
  {
    refusal: /role 'user' after role 'tool'|roles must alternate/i,
    applies: ({ model }) => !model.strictTurns,
    change: { strictTurns: true },
  },
  {
    refusal:
      /not support (tools|tool use|function calling)|support tool use|(tools?|function)( calling)?`? (is|are) not supported|enable-auto-tool-choice|tools param requires/i,
    applies: ({ model }) => model.tools,
    change: { tools: false },
  },
  // PDFs come before images, since they can go as text and lose little.
  {
    refusal: ABOUT_FILES,
    applies: (request) => mediaTypes(request).includes('application/pdf'),
    change: { pdfs: false },
    loss: 'refused a request with a PDF, so it is given only the text of PDFs',
  },
  {
    refusal: ABOUT_FILES,
    applies: (request) => mediaTypes(request).length > 0,
    change: { images: false },
    loss: 'refused a request with an image, so it is given only the names of images',
  },
];

export function remedyFor({ code, details }: ProviderError, request: Refused): Remedy | undefined {
  if (code !== 'provider' || details.status === 429) return undefined;
  return REMEDIES.find((remedy) => remedy.refusal.test(details.said ?? '') && remedy.applies(request));
}
