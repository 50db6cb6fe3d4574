// How a thread that has outgrown a model's window is made to fit. The thread itself keeps everything.
import { z } from 'zod';
import { Seq } from '../ids.ts';
import { Usage } from './content.ts';
import { EventBase } from './messages.ts';

/** What is sent of one message, where that is not what its place in the thread would give it. */
export const MessageLimit = z.object({
  seq: Seq,
  text_bytes: z.int().optional(),
  /** Of a result, and of the input of each call. */
  output_bytes: z.int().optional(),
  /** The positions of the attachments that are sent. The others are only named. */
  attachments: z.array(z.int()).optional(),
  /** Those among them of which only the text is sent, or of an image only one copy. */
  as_text: z.array(z.int()).optional(),
});
export type MessageLimit = z.infer<typeof MessageLimit>;

/** What later requests to a model leave out. */
export const ContextTrim = EventBase.extend({
  type: z.literal('context_trim'),
  model: z.string(),
  /** The model's window at the time. A trim from an earlier release has none, and is planned anew. */
  window: z.number().optional(),
  /** The user asked for it, so it holds for every model. */
  requested: z.literal(true).optional(),
  /** Tool output and attachments of earlier events are replaced by a line each. */
  output_before: z.int(),
  /** Earlier messages are not sent, but for `prompts`. */
  messages_before: z.int(),
  prompts: z.array(Seq).optional(),
  /** The summary that is sent in their place. */
  summary_seq: Seq.optional(),
  /** The to-do list, which is sent whatever else is left out. */
  plan_seq: Seq.optional(),
  limits: z.array(MessageLimit).optional(),
  /** How many attachments of the latest prompt and step there was no room for. */
  files_left_out: z.int().optional(),
  /** About how many tokens of the thread are left in a request. */
  tokens: z.int().optional(),
  /** From an earlier release: no message was sent longer than this. */
  message_bytes: z.int().optional(),
});
export type ContextTrim = z.infer<typeof ContextTrim>;

/** A model's account of the messages before `before`. It is sent only once a trim names it. */
export const ContextSummary = EventBase.extend({
  type: z.literal('context_summary'),
  model: z.string(),
  before: Seq,
  /** The last turn that it tells of. */
  through_turn: z.int(),
  /** Empty if there is an `error`. */
  text: z.string(),
  /** There was more than the model could read, so it was not shown the oldest messages. */
  partial: z.literal(true).optional(),
  error: z.string().optional(),
  usage: Usage.optional(),
});
export type ContextSummary = z.infer<typeof ContextSummary>;
