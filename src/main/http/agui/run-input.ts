// The part of AG-UI's RunAgentInput that Clew acts on. Content is checked only in the messages that are new.
import { z } from 'zod';
import { ClientId, OwnerName } from '../../../shared/api.ts';
import { API_LIMITS } from '../../../shared/limits.ts';

/** Looks at the length first, since each bad item of a huge list would cost an issue. */
const atMost = <Item extends z.ZodType>(length: number, item: Item) =>
  z.preprocess((list, context) => {
    if (Array.isArray(list) && list.length > length) context.addIssue(`Expected at most ${length} items`);
    return list;
  }, z.array(item).max(length));

export const TextPart = z.object({ type: z.literal('text'), text: z.string() });
const FilePart = z.object({
  type: z.enum(['image', 'document']),
  source: z.object({
    type: z.literal('data', 'Clew fetches no file. Send it inline, as a source of type "data"'),
    value: z.base64(),
    mimeType: z.string(),
  }),
  /** The protocol leaves its shape to the client. */
  metadata: z.object({ filename: z.string().optional() }).catch({}).optional(),
});
export type FilePart = z.infer<typeof FilePart>;

/** The content of a new message. */
export const Parts = atMost(
  API_LIMITS.parts,
  z.discriminatedUnion('type', [TextPart, FilePart], 'Expected a part of type "text", "image" or "document"'),
);

const SentMessage = z.object({
  id: z.string(),
  role: z.enum(['user', 'assistant', 'tool', 'system', 'developer', 'reasoning', 'activity']),
  content: z
    .unknown()
    .optional()
    .describe('Of a new user message: text, or a list of text and inline image and document parts'),
  toolCalls: z.unknown().optional(),
});
export type SentMessage = z.infer<typeof SentMessage>;

export const RunInput = z.object({
  threadId: ClientId.describe("The caller's `client_thread_id`, or the id of one of the caller's threads"),
  runId: ClientId,
  messages: atMost(API_LIMITS.historyMessages, SentMessage),
  forwardedProps: z
    .object({
      agent: ClientId.optional(),
      user_id: OwnerName.optional().describe('For the operator: whose thread it is'),
    })
    .nullish(),
});
export type RunInput = z.infer<typeof RunInput>;
