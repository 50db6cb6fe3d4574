// pi: `sessions/<folder>/*.jsonl`.
import { z } from 'zod';
import { Blocks, filesOf, replyParts, resultOf, textsOf } from './blocks.ts';
import { Branches } from './branches.ts';
import {
  compiled,
  Count,
  Flag,
  Folder,
  Id,
  lenient,
  matches,
  paragraphs,
  promptParts,
  summaryParts,
  Text,
  textParts,
  Time,
} from './fields.ts';
import type { ConversationInfo, Content, SessionFormat } from './format.ts';

const Entry = compiled({
  type: Text,
  id: Id,
  parentId: Id,
  timestamp: Time,
  cwd: Folder,
  name: Text,
  summary: Text,
  display: Flag,
  content: lenient(Blocks),
  message: z.unknown().optional(),
});

const Message = compiled({
  role: z.string(),
  content: z.unknown().optional(),
  timestamp: Time,
  model: Text,
  stopReason: Text,
  errorMessage: Text,
  toolCallId: Id,
  toolName: Text,
  isError: Flag,
  command: Text,
  output: Text,
  exitCode: Count,
  display: Flag,
});

const Signature = z.union([
  z.object({ type: z.literal('session'), id: z.string(), timestamp: z.union([z.string(), z.number()]) }),
  z.object({ type: z.literal('message'), message: z.object({ role: z.string() }) }),
]);

function messageParts(message: z.infer<typeof Message>): Content[] {
  const { role, content, stopReason } = message;
  if (role === 'toolResult')
    return [
      resultOf({
        tool_use_id: message.toolCallId,
        name: message.toolName,
        is_error: message.isError,
        content,
      }),
    ];
  if (role === 'bashExecution')
    return [
      { kind: 'command', text: message.command ?? '' },
      { kind: 'output', text: message.output ?? '', exit_code: message.exitCode ?? null },
    ];
  if (role !== 'user' && role !== 'assistant' && !message.display) return [];

  const blocks = Blocks.parse(content);
  if (role === 'user') return promptParts(paragraphs(textsOf(blocks)), filesOf(blocks));
  if (role !== 'assistant') return textParts('note', paragraphs(textsOf(blocks)));
  const parts = replyParts(blocks);
  if (stopReason === 'aborted') parts.push({ kind: 'halt' });
  if (stopReason === 'error')
    parts.push({ kind: 'halt', error: message.errorMessage ?? 'The request failed.' });
  return parts;
}

function entryParts({ type, summary, display, content = [] }: z.infer<typeof Entry>): Content[] {
  if (type === 'compaction') return summaryParts(summary);
  if (type === 'branch_summary') return textParts('note', summary);
  return type === 'custom_message' && display ? textParts('note', paragraphs(textsOf(content))) : [];
}

export const pi: SessionFormat = {
  tool: 'pi',
  recognises: matches(Signature),
  openSession() {
    const about: ConversationInfo = {};
    const branches = new Branches();
    let entries = 0;
    return {
      about,
      take(record) {
        const entry = Entry.parse(record);
        if (entry.type === 'session' && about.id === undefined)
          Object.assign(about, { id: entry.id, created_at: entry.timestamp, project: entry.cwd });
        if (entry.type === 'session_info') about.title = entry.name ?? about.title;
        const message = entry.type === 'message' ? Message.parse(entry.message) : undefined;
        const parts = branches.follow(
          entry.id,
          entry.parentId,
          message ? messageParts(message) : entryParts(entry),
        );
        // An entry is identified by its timestamp: pi gives ids to a version 1 session when it next opens it.
        return {
          at: entry.timestamp ?? message?.timestamp,
          reply_id: String(++entries),
          model: message?.model,
          parts,
        };
      },
    };
  },
};
