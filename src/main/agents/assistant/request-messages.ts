// A context as the messages of a request: well formed, whatever the log holds or lacks.
import type { LanguageModelV4Message, LanguageModelV4ToolResultPart } from '@ai-sdk/provider';
import { z } from 'zod';
import type { ToolCall } from '../../../shared/log/content.ts';
import type { AssistantMessage, Message, ToolMessage, UserMessage } from '../../../shared/log/messages.ts';
import { parseJson } from '../../../shared/parse.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { clipText, readClipped } from '../../store/blobs/stored-text.ts';
import { RESULT_BYTES } from '../tools/tool.ts';
import { formOf, type ContextBudget } from './attachment-forms.ts';
import { attachmentParts, type Part } from './attachment-parts.ts';
import type { Context } from './context-plan.ts';

type AssistantContent = Extract<LanguageModelV4Message, { role: 'assistant' }>['content'];

export interface Recipient {
  model: string;
  budget: ContextBudget;
  /** A request with no tools may hold no calls, so earlier ones are told as text. */
  hasTools: boolean;
}

/** What every provider accepts as the id of a call, and as a tool's name. */
const PLAIN_ID = /^[\w-]{1,40}$/;
const plainName = (name: string) => name.replace(/[^\w-]/g, '_').slice(0, 64) || 'tool';
const CallInput = z.record(z.string(), z.unknown());
const wellFormed = (_key: string, value: unknown) =>
  typeof value === 'string' ? value.toWellFormed() : value;

const NO_RESULT = 'No result was recorded. The call may have run in part.';
const OUTPUT_LEFT_OUT = '[This output is left out to fit the context.]';
const textPart = (text: string) => ({ type: 'text' as const, text: text.toWellFormed() });

export function requestMessages(
  context: Context,
  recipient: Recipient,
  blobs: BlobStore,
): LanguageModelV4Message[] {
  return new RequestBuilder(context, recipient, blobs).build();
}

class RequestBuilder {
  readonly #context: Context;
  readonly #recipient: Recipient;
  readonly #blobs: BlobStore;
  readonly #cap: number;
  readonly #request: LanguageModelV4Message[] = [];
  readonly #callIds = new Set<string>();

  constructor(context: Context, recipient: Recipient, blobs: BlobStore) {
    this.#context = context;
    this.#recipient = recipient;
    this.#blobs = blobs;
    this.#cap = context.trim.message_bytes ?? Infinity;
  }

  build(): LanguageModelV4Message[] {
    const { messages, trim } = this.#context;
    if (trim.messages_before > 0)
      this.#say([textPart('[Earlier messages are left out to fit the context.]')]);
    for (const [index, message] of messages.entries()) {
      if (message.role === 'user') this.#addPrompt(message);
      else if (message.role === 'system') this.#say([textPart(this.#clipped(message))]);
      else if (message.role === 'tool') continue;
      else if (message.command)
        this.#say([textPart(this.#commandOutput(message, message.command.exit_code))]);
      else this.#addReply(message, resultsAfter(messages, index));
    }
    if (this.#request[0]?.role !== 'user')
      this.#request.unshift({ role: 'user', content: [textPart('[Begin.]')] });
    if (this.#request.at(-1)?.role === 'assistant')
      this.#say([textPart('[Your reply was cut off. Go on from there.]')]);
    return this.#request;
  }

  /** Some models' templates insist that roles alternate, so the user's words run together. */
  #say(parts: Part[]): void {
    const content = parts.filter((part) => part.type !== 'text' || part.text.trim() !== '');
    const last = this.#request.at(-1);
    if (last?.role === 'user') last.content.push(...content);
    else if (content.length > 0) this.#request.push({ role: 'user', content });
  }

  #addPrompt(message: UserMessage): void {
    const text =
      message.agent === 'shell'
        ? `I ran this command myself:\n${this.#clipped(message)}\n`
        : this.#clipped(message);
    this.#say([...this.#attachments(message), textPart(text)]);
  }

  #addReply(message: AssistantMessage, results: ToolMessage[]): void {
    const calls = (message.tool_calls ?? []).map((call, index) => {
      const answered = results.findIndex(({ call_id }) => call_id === call.id);
      const result = answered === -1 ? undefined : results.splice(answered, 1)[0];
      return { call, result, id: this.#uniqueId(call.id, `call_${message.seq}_${index}`) };
    });
    const own = message.model === this.#recipient.model && !message.interrupted;
    const content: AssistantContent = message.text.trim() ? [textPart(this.#clipped(message))] : [];
    const answers: LanguageModelV4ToolResultPart[] = [];
    for (const { call, result, id } of calls) {
      const value = result ? this.#output(result) : NO_RESULT;
      if (!this.#recipient.hasTools) {
        content.push(textPart(`[I used ${call.name} on ${call.target}, which gave:\n${value}]`));
        continue;
      }
      const named = { toolCallId: id, toolName: plainName(call.name) };
      const providerOptions = own ? call.provider_data : undefined;
      content.push({ type: 'tool-call', ...named, input: this.#input(message, call), providerOptions });
      answers.push({
        type: 'tool-result',
        ...named,
        output: { type: result?.status === 'ok' ? 'text' : 'error-text', value },
      });
    }
    if (content.length === 0) return;

    for (const { text, provider_data } of own && message.seq > this.#context.trimmed_at
      ? (message.reasoning ?? []).toReversed()
      : []) {
      content.unshift({ type: 'reasoning', text: text.toWellFormed(), providerOptions: provider_data });
    }
    this.#request.push({ role: 'assistant', content });
    if (answers.length > 0) this.#request.push({ role: 'tool', content: answers });
    // Chat Completions takes images only from the user.
    this.#say(calls.flatMap(({ result }) => (result ? this.#attachments(result) : [])));
  }

  #uniqueId(id: string, substitute: string): string {
    const unique = PLAIN_ID.test(id) && !this.#callIds.has(id) ? id : substitute;
    this.#callIds.add(unique);
    return unique;
  }

  #input(message: Message, { input, full_input, target }: ToolCall): unknown {
    const json = full_input ? undefined : JSON.stringify(input ?? null);
    if (!this.#keepsOutput(message) || (full_input?.size ?? Buffer.byteLength(json ?? '')) > this.#cap) {
      return { left_out: `The input is left out to fit the context. It was about: ${target.toWellFormed()}` };
    }
    const whole = parseJson(CallInput, json ?? this.#blobs.readText(full_input?.hash ?? '') ?? '');
    return JSON.parse(JSON.stringify(whole ?? {}), wellFormed);
  }

  #output(message: ToolMessage | AssistantMessage): string {
    if (!this.#keepsOutput(message)) return OUTPUT_LEFT_OUT;
    return (
      readClipped(this.#blobs, message, Math.min(RESULT_BYTES, this.#cap)).toWellFormed() || '[No output.]'
    );
  }

  #commandOutput(message: AssistantMessage, exitCode: number | null): string {
    return `It ${exitCode === null ? 'was cut short' : `exited with ${exitCode}`}. Its output:\n${this.#output(message)}\n`;
  }

  #attachments(message: UserMessage | ToolMessage): Part[] {
    // With no bytes to spare, each is only named.
    const cap = this.#keepsOutput(message) ? this.#cap : 0;
    return (message.attachments ?? []).flatMap((attachment) =>
      attachmentParts(attachment, formOf(attachment, this.#recipient.budget, cap).form, this.#blobs),
    );
  }

  #clipped({ text }: Message): string {
    return clipText(text, this.#cap);
  }

  #keepsOutput({ seq }: Message): boolean {
    return seq >= this.#context.trim.output_before;
  }
}

function resultsAfter(messages: Message[], index: number): ToolMessage[] {
  const results: ToolMessage[] = [];
  for (let next = messages[++index]; next?.role === 'tool'; next = messages[++index]) results.push(next);
  return results;
}
