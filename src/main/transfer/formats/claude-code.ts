// Claude Code: `projects/<folder>/<session>.jsonl`, and a file for each subagent.
import { win32 } from 'node:path';
import stripAnsi from 'strip-ansi';
import { z } from 'zod';
import type { SourceFile } from '../source/source-file.ts';
import { Blocks, filesOf, isResult, replyParts, resultOf, textsOf, type Block } from './blocks.ts';
import { Branches } from './branches.ts';
import {
  compiled,
  Flag,
  Folder,
  Id,
  lenient,
  matches,
  paragraphs,
  promptParts,
  Text,
  textParts,
  Time,
} from './fields.ts';
import type { ConversationInfo, Content, Reader, MessageRecord, SessionFormat } from './format.ts';

const Line = compiled({
  type: Text,
  subtype: Text,
  uuid: Id,
  parentUuid: Id,
  sessionId: Id,
  timestamp: Time,
  cwd: Folder,
  isMeta: Flag,
  isSidechain: Flag,
  isCompactSummary: Flag,
  isAbortedMidStream: Flag,
  agentId: Id,
  toolDenialKind: Text,
  customTitle: Text,
  aiTitle: Text,
  summary: Text,
  leafUuid: Id,
  content: Text,
  message: z.unknown().optional(),
  attachment: lenient(z.object({ type: Text, commandMode: Text, prompt: lenient(Blocks) })),
});
type Line = z.infer<typeof Line>;

const Message = compiled({ id: Id, role: Text, model: Text, content: Blocks });

const Signature = z.union([
  z.object({ type: z.enum(['user', 'assistant']), message: z.object({ content: Blocks }) }),
  z.object({ type: z.string(), sessionId: z.string() }),
  z.object({ type: z.literal('summary'), leafUuid: z.string() }),
  z.object({ type: z.literal('file-history-snapshot') }),
]);

/** Blocks that Claude Code adds to a prompt for the model, and does not show. */
const ADDED_CONTEXT = ['system-reminder', 'ide_opened_file', 'local-command-caveat'];
const NOTICE = /^(<task-notification>|\[Request interrupted by user[^\]]*\]$)/;
const SAVED_OUTPUT = /^<persisted-output>\s.*saved to: (.+)/;

function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start !== -1 && end > start ? text.slice(start + tag.length + 2, end) : undefined;
}

function withoutContext(text: string): string {
  const tag = ADDED_CONTEXT.find((name) => text.trimStart().startsWith(`<${name}>`));
  const end = tag ? text.indexOf(`</${tag}>`) : -1;
  return tag && end !== -1 ? withoutContext(text.slice(end + tag.length + 3).trimStart()) : text;
}

/** What stands in a user's record: a prompt, or one of the things that Claude Code wraps in tags. */
function userParts(blocks: Block[]): Content[] {
  const text = stripAnsi(paragraphs(textsOf(blocks).map(withoutContext)));
  const [, wrapper] = /^\s*<(command|local-command|bash)-/.exec(text) ?? [];
  const inside = (...tags: string[]) => tags.flatMap((tag) => tagged(text, `${wrapper ?? ''}-${tag}`) ?? []);
  const printed = inside('stdout', 'stderr');
  const [command] = inside('input');
  if (wrapper === 'bash' && command !== undefined) return [{ kind: 'command', text: command }];
  if (wrapper === 'bash' && printed.length > 0)
    return [{ kind: 'output', text: paragraphs(printed), exit_code: 0 }];
  if (wrapper === 'local-command' && printed.length > 0) return textParts('note', paragraphs(printed));
  if (NOTICE.test(text)) return textParts('note', text);
  const slashCommand = wrapper === 'command' ? inside('name', 'args').join(' ').trim() : '';
  return promptParts(slashCommand || text, filesOf(blocks));
}

class Session implements Reader {
  readonly about: ConversationInfo = {};
  readonly #file: SourceFile;
  readonly #branches = new Branches();
  readonly #taken = new Set<string>();
  readonly #titles: { custom?: string; generated?: string; prompt?: string } = {};
  readonly #summaries: Line[] = [];
  #isSubagent: boolean;

  constructor(file: SourceFile) {
    this.#file = file;
    this.#isSubagent = file.name.startsWith('agent-');
  }

  take(record: unknown): MessageRecord | undefined {
    const line = Line.parse(record);
    const { type, uuid, timestamp: at } = line;
    const id = uuid && at && `${uuid} ${at}`;
    // Resuming and compacting can write a record a second time.
    if (id && this.#taken.has(id)) return undefined;
    const isSpoken = type === 'user' || type === 'assistant';
    // Other kinds hold messages too, such as the copies in a record of a request, but nobody said those.
    const message = isSpoken ? Message.parse(line.message) : undefined;
    if (id) this.#taken.add(id);

    const own = this.#partsOf(line, message?.content ?? []);
    const parts = line.isSidechain ? own : this.#branches.follow(uuid, line.parentUuid, own);
    this.#describe(line, parts);
    // Some versions start subagents with this word at every launch, only to fill a cache.
    if (this.#isSubagent && this.#titles.prompt === 'Warmup') return undefined;
    // Claude Code's own notices stand as replies of a model named <synthetic>.
    const model = message?.model?.startsWith('<') ? undefined : message?.model;
    return { id, at, reply_id: message?.id, model, parts };
  }

  end(): MessageRecord[] {
    const { custom, generated, prompt } = this.#titles;
    // A file may open with the summaries of other sessions, which name a record that is not in it.
    const own = this.#summaries.findLast(({ leafUuid }) => this.#branches.has(leafUuid ?? ''));
    const summary = own ?? (this.#summaries.length === 1 ? this.#summaries[0] : undefined);
    const title = custom ?? generated ?? summary?.summary;
    this.about.title = this.#isSubagent ? `Subagent: ${title ?? prompt ?? ''}` : title;
    return [];
  }

  #partsOf(line: Line, blocks: Block[]): Content[] {
    const { type, subtype, attachment } = line;
    if (type === 'assistant')
      return [...replyParts(blocks), ...(line.isAbortedMidStream ? [{ kind: 'halt' } as const] : [])];
    if (type === 'system' && subtype === 'local_command') return userParts([{ text: line.content }]);
    // What the user typed while a turn was running.
    if (type === 'attachment' && attachment?.type === 'queued_command')
      return userParts(attachment.prompt ?? []);
    if (type !== 'user') return [];
    if (line.isCompactSummary) return textParts('note', paragraphs(textsOf(blocks)));
    const results = blocks.filter(isResult).map((block) => this.#resultOf(line, block));
    return line.isMeta ? results : [...results, ...userParts(blocks)];
  }

  #resultOf({ sessionId, toolDenialKind }: Line, block: Block): Content {
    const result = resultOf(block);
    const saved = SAVED_OUTPUT.exec(result.text)?.[1]?.trim();
    const session = /^[\w-]+$/.exec(sessionId ?? '')?.[0];
    const folder = `${this.#isSubagent || !session ? '..' : session}/tool-results`;
    const whole = saved === undefined ? undefined : this.#file.beside(folder, win32.basename(saved));
    return { ...result, whole, status: toolDenialKind ? 'denied' : result.status };
  }

  #describe(line: Line, parts: Content[]): void {
    const { about } = this;
    const titles = this.#titles;
    if (about.id === undefined && parts.length > 0) {
      const agent =
        (line.isSidechain && line.agentId) || (this.#isSubagent && this.#file.name.split(/[-.]/)[1]);
      this.#isSubagent = Boolean(agent);
      const session = line.sessionId ?? `${line.uuid ?? this.#file.name} ${line.timestamp ?? ''}`;
      about.id = agent ? `${session}/${agent}` : session;
    }
    // Later records follow the agent's shell into subfolders.
    about.project ??= line.cwd;
    titles.custom = line.customTitle ?? titles.custom;
    titles.generated = line.aiTitle ?? titles.generated;
    if (line.type === 'summary') this.#summaries.push(line);
    titles.prompt ??= parts.find((part) => part.kind === 'prompt')?.text;
  }
}

export const claudeCode: SessionFormat = {
  tool: 'claude-code',
  recognises: matches(Signature),
  openSession: (file) => new Session(file),
};
