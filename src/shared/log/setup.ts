// What a model was given from the user's instructions, commands and skills, in the course of a thread.
import { z } from 'zod';
import { Attachment } from './content.ts';
import { EventBase } from './messages.ts';

/** What is sent in place of a message that names a command, a skill or an MCP prompt. The message stays as typed. */
export const Expansion = EventBase.extend({
  type: z.literal('expansion'),
  message_id: z.string(),
  name: z.string(),
  /** Its file, or its server. */
  source: z.string(),
  text: z.string(),
  attachments: z.array(Attachment).optional(),
});
export type Expansion = z.infer<typeof Expansion>;

/** Instructions for a part of the project in which the assistant has begun to work. */
export const FolderInstructions = EventBase.extend({
  type: z.literal('instructions'),
  path: z.string(),
  text: z.string(),
});
export type FolderInstructions = z.infer<typeof FolderInstructions>;

/** From here on, the files that come with this skill may be read. */
export const SkillUse = EventBase.extend({ type: z.literal('skill_use'), name: z.string() });
export type SkillUse = z.infer<typeof SkillUse>;
