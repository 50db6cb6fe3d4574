// Claude.ai's export: `conversations.json`.
import { z } from 'zod';
import { Blocks, filesOf, replyParts, textsOf } from './blocks.ts';
import { Branches } from './branches.ts';
import {
  compiled,
  Id,
  lenient,
  listOf,
  matches,
  paragraphs,
  promptParts,
  Text,
  textParts,
  Time,
} from './fields.ts';
import type { ChatFormat, Content, AttachedFile } from './format.ts';

const Conversation = z.object({
  uuid: Id,
  name: Text,
  created_at: Time,
  chat_messages: z.array(z.unknown()),
});

const Message = compiled({
  uuid: Id,
  parent_message_uuid: Id,
  sender: z.string(),
  text: z.string().nullish(),
  created_at: Time,
  content: lenient(Blocks),
  attachments: listOf(z.object({ file_name: Text, extracted_content: Text })),
  files: listOf(z.object({ file_name: Text })),
});
type Message = z.infer<typeof Message>;

/** The export has the text of a document, and of any other file only the name. */
function filesIn({ attachments, files }: Message): AttachedFile[] {
  const named = files.filter(({ file_name }) => !attachments.some((other) => other.file_name === file_name));
  return [
    ...attachments.map(({ file_name, extracted_content: text }) => ({
      name: file_name || 'paste.txt',
      content: text === undefined ? undefined : { text },
    })),
    ...named.map(({ file_name }) => ({ name: file_name || 'file' })),
  ];
}

/** Where there are blocks, `text` runs them together, reasoning and all. */
function partsOf(message: Message): Content[] {
  const { sender, content: blocks = [] } = message;
  const text = message.text ?? '';
  if (sender === 'human' || sender === 'user')
    return promptParts(paragraphs(textsOf(blocks)) || text, [...filesOf(blocks), ...filesIn(message)]);
  const parts = replyParts(blocks);
  return parts.length > 0 ? parts : textParts(sender === 'assistant' ? 'reply' : 'note', text);
}

export const claudeAi: ChatFormat = {
  tool: 'claude-ai',
  recognises: matches(z.object({ chat_messages: z.array(z.unknown()) })),
  openChat(record) {
    const { uuid, name, created_at, chat_messages } = Conversation.parse(record);
    const branches = new Branches();
    let messages = 0;
    return {
      about: { id: uuid, title: name, created_at },
      records: chat_messages,
      take(value) {
        const message = Message.parse(value);
        const parts = branches.follow(message.uuid, message.parent_message_uuid, partsOf(message));
        return { id: message.uuid, at: message.created_at, reply_id: String(++messages), parts };
      },
    };
  },
};
