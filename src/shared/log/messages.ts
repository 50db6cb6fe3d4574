import { z } from 'zod';
import { Seq, ThreadId, Timestamp } from '../ids.ts';
import {
  Attachment,
  BlobRef,
  CommandExtras,
  ContextPart,
  FileVersion,
  LineCounts,
  Reasoning,
  ReplyBlock,
  StoredText,
  ToolCall,
  ToolStatus,
  Usage,
} from './content.ts';
import { Place } from './place.ts';

/** Inclusive `[first, last]` ranges of `seq`, ascending. */
export const SeqRanges = z.array(z.tuple([Seq, Seq]));
export type SeqRanges = z.infer<typeof SeqRanges>;

export const EventBase = z.object({ seq: Seq, at: Timestamp });

const MessageBase = EventBase.extend({
  type: z.literal('message'),
  id: z.string(),
  session_id: z.string().nullable(),
  text: z.string(),
  /** It is a copy, which a fork has carried over from there. */
  origin: z.object({ thread_id: ThreadId, seq: Seq }).optional(),
});

/** Starts a turn. For the `shell` agent the text is the command. */
export const UserMessage = MessageBase.extend({
  role: z.literal('user'),
  agent: z.string(),
  model: z.string().nullable(),
  project: z.string().nullable(),
  /** Absent if no agent ran for it, and in format 1. */
  place: Place.optional(),
  attachments: z.array(Attachment),
  /** The git branch that was checked out there. */
  branch: z.string().optional(),
  /** It begins with `/name` and was typed at this machine, so it may be a command: see `Expansion`. */
  slash: z.literal(true).optional(),
  /** It was stored ahead of another, and is answered together with the next message that an agent gets. */
  queued: z.literal(true).optional(),
  /** The API client's name for the run that this message started. */
  run_id: z.string().optional(),
});
export type UserMessage = z.infer<typeof UserMessage>;

export const AssistantMessage = MessageBase.extend({
  role: z.literal('assistant'),
  model: z.string().optional(),
  reasoning: z.array(Reasoning).optional(),
  tool_calls: z.array(ToolCall).optional(),
  /** The order in which the model gave its reply. Absent for reasoning, then text, then calls. */
  blocks: z.array(ReplyBlock).optional(),
  /** A digest of the request, for a model whose reasoning is valid only after that very request. */
  request_digest: z.string().optional(),
  usage: Usage.optional(),
  /** What came before the messages in its request. Only an attempt's first reply has it. */
  preamble: z.array(ContextPart).optional(),
  /** The reply was cut short: by Stop, a failure or a crash. */
  interrupted: z.literal(true).optional(),
  /** Set by the `shell` agent, whose text is the command's output, or a preview of `full`. */
  command: z
    .object({ status: ToolStatus, exit_code: z.int().nullable(), duration_ms: z.number() })
    .optional(),
  full: BlobRef.optional(),
  ...CommandExtras.shape,
});
export type AssistantMessage = z.infer<typeof AssistantMessage>;

/** The result of one call. It repeats the call's name and target, so that it can be shown alone. */
export const ToolMessage = MessageBase.extend({
  role: z.literal('tool'),
  call_id: z.string(),
  name: z.string(),
  target: z.string(),
  status: ToolStatus,
  duration_ms: z.number(),
  full: BlobRef.optional(),
  ...CommandExtras.shape,
  /** Names the step in the checkpoint store, if the call may have changed files. */
  step: z.string().optional(),
  /** A unified diff of what the call changed, or would have. */
  diff: StoredText.optional(),
  /** Of a diff that is in a blob. */
  lines: LineCounts.optional(),
  file: FileVersion.optional(),
  attachments: z.array(Attachment).optional(),
});
export type ToolMessage = z.infer<typeof ToolMessage>;

/** A note from Clew that the agent is given too. A fork begins with one. */
export const SystemMessage = MessageBase.extend({
  role: z.literal('system'),
  fork: z
    .object({
      parent_id: ThreadId,
      parent_title: z.string(),
      /** The parent's events that the fork's transcript holds. */
      parent_ranges: SeqRanges,
      parent_messages: z.int(),
      project: z.string().nullable(),
      /** The parent worked in a worktree, so the fork gets a copy of that unless the user chooses otherwise. */
      worktree: z.literal(true).optional(),
    })
    .optional(),
});
export type SystemMessage = z.infer<typeof SystemMessage>;

export const Message = z.discriminatedUnion('role', [
  UserMessage,
  AssistantMessage,
  ToolMessage,
  SystemMessage,
]);
export type Message = z.infer<typeof Message>;
