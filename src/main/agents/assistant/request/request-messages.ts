// A context as the messages of a request: well formed, whatever the log holds or lacks.
import type { LanguageModelV4Message, LanguageModelV4ToolResultPart } from '@ai-sdk/provider';
import { z } from 'zod';
import type { ToolCall } from '../../../../shared/log/content.ts';
import type { AssistantMessage, Message, ToolMessage, UserMessage } from '../../../../shared/log/messages.ts';
import { parseJson } from '../../../../shared/parse.ts';
import { describeCommand } from '../../../../shared/programs.ts';
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import { clipText, readClipped } from '../../../store/blobs/stored-text.ts';
import { describeLeftOut } from '../../history/left-out.ts';
import type { TurnPrompt } from '../../history/thread-events.ts';
import { RESULT_BYTES } from '../../tools/tool.ts';
import type { ContextBudget } from '../context/attachment-forms.ts';
import { attachmentPieces, toPart, type Part } from './attachment-parts.ts';
import { circumstancesOf } from './circumstances.ts';
import {
  allowanceOf,
  attachmentsOf,
  formAt,
  type Allowance,
  type Context,
  type Trim,
} from '../context/context.ts';
import type { Model } from '../model.ts';
import { replyContent, textPart, type ReplyContent } from './reply-content.ts';
import { RequestDigest } from './request-digest.ts';

export interface Recipient {
  model: Pick<Model, 'name' | 'replaysReasoning' | 'bindsReasoning' | 'keepsCallIds' | 'strictTurns'>;
  /** A request with no tools may hold no calls, so earlier ones are told as text. */
  budget: ContextBudget;
  /** What comes before the messages: the instructions and the tools. */
  preamble: string;
  /** The date and the branch, if the preamble gives them. */
  circumstances?: string;
}

export interface RequestMessages {
  messages: LanguageModelV4Message[];
  /** To keep with the reply, for a model that binds its reasoning to the request. */
  digest: string | undefined;
}

/** An id that a server made and should have back. Kimi's, for one, hold the tool's name and a colon. */
const SOUND_ID = /^[\w.:-]{1,64}$/;
/** Nine letters and digits, which is all that Mistral's models take, and every other takes too. */
const portableId = (seq: number, index: number) =>
  `c${seq.toString(36).padStart(6, '0')}${index.toString(36).padStart(2, '0')}`;
const plainName = (name: string) => name.replace(/[^\w-]/g, '_').slice(0, 64) || 'tool';
const CallInput = z.record(z.string(), z.unknown());
const wellFormed = (_key: string, value: unknown) =>
  typeof value === 'string' ? value.toWellFormed() : value;

const NO_RESULT = 'No result was recorded. The call may have run in part.';
const UNDER_WAY =
  '\n[Your first steps on this request are left out to fit the context. They were done: go on from there, and do not start over.]';
const CUT_OFF =
  '[Your reply was cut off. Go on from its very last character, also inside a code block. Repeat nothing, and add no introduction.]';

export class RequestBuilder {
  readonly #recipient: Recipient;
  readonly #blobs: BlobStore;
  readonly #request: LanguageModelV4Message[] = [];
  readonly #callIds = new Set<string>();
  readonly #digest: RequestDigest | undefined;
  /** As the model was last told. */
  #circumstances: string | undefined;
  #trim: Trim = { output_before: 0, messages_before: 0 };
  #trimmedAt = 0;
  #built = 0;

  constructor(recipient: Recipient, blobs: BlobStore) {
    this.#recipient = recipient;
    this.#blobs = blobs;
    this.#circumstances = recipient.circumstances;
    this.#digest = recipient.model.bindsReasoning ? new RequestDigest(recipient.preamble) : undefined;
  }

  /** If it has built a request, the context must be that one's, followed by the reply to it. */
  build(context: Context): RequestMessages {
    const { messages, trim, trimmed_at, todo } = context;
    [this.#trim, this.#trimmedAt] = [trim, trimmed_at];
    if (this.#request.length === 0 && trim.messages_before > 0) this.#addLeftOut(context);
    else if (this.#request.length === 0) this.#say([textPart(todo)]);
    for (const [index, message] of messages.entries().drop(this.#built)) {
      if (message.role === 'user') this.#addPrompt(message);
      else if (message.role === 'system') this.#say([textPart(`\n${this.#clipped(message)}\n`)]);
      else if (message.role === 'tool') continue;
      else if (message.command)
        this.#say([textPart(this.#commandOutput(message, message.command.exit_code))]);
      else this.#addReply(message, resultsAfter(messages, index));
    }
    this.#built = messages.length;
    this.#askForReply();
    return { messages: this.#request, digest: this.#digest?.of(this.#request) };
  }

  #addLeftOut({ prompts, summary, messages, todo }: Context): void {
    const next = messages.find(({ role }) => role !== 'system');
    const open = startOfOpenRequest(prompts, next);
    const past = prompts.slice(0, open).map((prompt) => {
      const named = this.#attachments(prompt).flatMap((part) => (part.type === 'text' ? part.text : []));
      return { turn: prompt.turn, text: named.join('') + this.#promptText(prompt) };
    });
    const leftOut = describeLeftOut({ prompts: past, summary, canLookUp: this.#recipient.budget.tools });
    this.#say([textPart(`${leftOut}\n\n${todo}`)]);
    for (const prompt of prompts.slice(open)) this.#addPrompt(prompt);
    if (open < prompts.length && next?.role !== 'user') this.#say([textPart(UNDER_WAY)]);
  }

  /** Done before each reply as before the next, so that a later request begins as this one did. */
  #askForReply(): void {
    const last = this.#request.at(-1);
    if (!last) this.#say([textPart('[Begin.]')]);
    else if (last.role === 'assistant') this.#say([textPart(CUT_OFF)]);
  }

  /** Some models' templates insist that roles alternate, so the user's words run together. */
  #say(parts: Part[]): void {
    const content = parts.filter((part) => part.type !== 'text' || part.text.trim() !== '');
    if (content.length === 0) return;
    const last = this.#request.at(-1);
    if (last?.role === 'tool' && this.#recipient.model.strictTurns)
      this.#request.push({ role: 'assistant', content: [textPart('[I have the results.]')] });
    if (last?.role === 'user') last.content.push(...content);
    else this.#request.push({ role: 'user', content });
  }

  #addPrompt(message: UserMessage): void {
    const now = circumstancesOf(message);
    // Only a message that an agent ran for has its branch.
    if (message.place && this.#circumstances !== undefined && now !== this.#circumstances) {
      this.#circumstances = now;
      this.#say([textPart(`[${now}]\n`)]);
    }
    this.#say([...this.#attachments(message), textPart(this.#promptText(message))]);
  }

  #promptText(message: UserMessage): string {
    const text = this.#clipped(message);
    return message.agent === 'shell' ? `I ran this command myself:\n${text}\n` : text;
  }

  #addReply(message: AssistantMessage, results: ToolMessage[]): void {
    const { tool_calls: calls = [] } = message;
    if (calls.length === 0 && message.text.trim() === '') return;
    this.#askForReply();

    const { model, budget } = this.#recipient;
    const own = message.model === model.name;
    const valid =
      own &&
      !message.interrupted &&
      model.replaysReasoning &&
      (!this.#digest || this.#digest.of(this.#request) === message.request_digest);
    const asked: ReplyContent = [];
    const answers: LanguageModelV4ToolResultPart[] = [];
    const attachments: Part[] = [];
    for (const [index, call] of calls.entries()) {
      const answered = results.findIndex(({ call_id }) => call_id === call.id);
      const result = answered === -1 ? undefined : results.splice(answered, 1)[0];
      const value = result ? this.#output(result) : NO_RESULT;
      if (result) attachments.push(...this.#attachments(result));
      if (!budget.tools) {
        asked.push(textPart(`[I used ${call.name} on ${call.target}, which gave:\n${value}]`));
        continue;
      }
      const keepsId = own && model.keepsCallIds && SOUND_ID.test(call.id) && !this.#callIds.has(call.id);
      const toolCallId = keepsId ? call.id : portableId(message.seq, index);
      this.#callIds.add(toolCallId);
      const named = { toolCallId, toolName: plainName(call.name) };
      const providerOptions = valid ? call.provider_data : undefined;
      asked.push({ type: 'tool-call', ...named, input: this.#input(message, call), providerOptions });
      const type = result?.status === 'ok' ? 'text' : 'error-text';
      answers.push({ type: 'tool-result', ...named, output: { type, value } });
    }

    const withReasoning = valid && message.seq > this.#trimmedAt;
    const content = replyContent(withReasoning ? message : {}, this.#clipped(message), asked);
    this.#request.push({ role: 'assistant', content });
    if (answers.length > 0) this.#request.push({ role: 'tool', content: answers });
    // Chat Completions takes images only from the user.
    this.#say(attachments);
  }

  #input(message: Message, { input, full_input, target }: ToolCall): unknown {
    const json = full_input ? undefined : JSON.stringify(input ?? null);
    if ((full_input?.size ?? Buffer.byteLength(json ?? '')) > this.#allowance(message).output_bytes) {
      return { left_out: `The input is left out to fit the context. It was about: ${target.toWellFormed()}` };
    }
    const whole = parseJson(CallInput, json ?? this.#blobs.readText(full_input?.hash ?? '') ?? '');
    return JSON.parse(JSON.stringify(whole ?? {}), wellFormed);
  }

  #output(message: ToolMessage | AssistantMessage): string {
    const bytes = Math.min(RESULT_BYTES, this.#allowance(message).output_bytes);
    if (bytes === 0) return `[Left out to fit the context: transcript message ${message.seq}.]`;
    const output = readClipped(this.#blobs, message, bytes).toWellFormed() || '[No output.]';
    const canReadOn = this.#recipient.budget.tools && (message.full?.size ?? 0) > bytes;
    return canReadOn ? `${output}\n[All of it is in transcript message ${message.seq}.]` : output;
  }

  #commandOutput(message: AssistantMessage, exitCode: number | null): string {
    const outcome = describeCommand(exitCode, message.program);
    return `It ${outcome}. Its output:\n${this.#output(message)}\n`;
  }

  #attachments(message: UserMessage | ToolMessage): Part[] {
    const allowance = this.#allowance(message);
    const { budget } = this.#recipient;
    return attachmentsOf(message).flatMap((attachment, position) => {
      const sending = formAt(attachment, position, allowance, budget);
      return attachmentPieces(attachment, sending, budget, this.#blobs).map((piece) =>
        toPart(piece, this.#blobs),
      );
    });
  }

  #clipped(message: Message): string {
    return clipText(message.text, this.#allowance(message).text_bytes);
  }

  #allowance(message: Message): Allowance {
    return allowanceOf(message, this.#trim);
  }
}

/** Where, among the prompts from before a cut, those begin that the messages after it still answer. */
function startOfOpenRequest(prompts: TurnPrompt[], next: (Message & { turn: number }) | undefined): number {
  let start = prompts.length;
  let following = next?.role === 'user' ? next : undefined;
  for (const prompt of prompts.toReversed()) {
    // Messages that were delivered together follow each other, and only the last began a session's work.
    const isOpen = following
      ? prompt.seq === following.seq - 1 && prompt.session_id === null
      : !next || prompt.turn === next.turn;
    if (!isOpen) break;
    following = prompt;
    start--;
  }
  return start;
}

function resultsAfter(messages: Message[], index: number): ToolMessage[] {
  const results: ToolMessage[] = [];
  // A note, as of a revert, may have been logged while the calls ran. It is sent after their results.
  for (
    let next = messages[++index];
    next?.role === 'tool' || next?.role === 'system';
    next = messages[++index]
  )
    if (next.role === 'tool') results.push(next);
  return results;
}
