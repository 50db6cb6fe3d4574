// Gathers the parts of a stream into a reply, keeping their order.
import type { LanguageModelV4StreamPart, SharedV4ProviderMetadata } from '@ai-sdk/provider';
import { ProviderData, type Reasoning, type ReplyBlock } from '../../../../shared/log/content.ts';
import { parseJson } from '../../../../shared/parse.ts';
import { splitAtLoneClose, ThinkTags, type Delta } from './think-tags.ts';

export interface RequestedCall {
  id: string;
  name: string;
  json: string;
  provider_data: ProviderData | undefined;
}

export interface ReplyParts {
  text: string;
  reasoning: Reasoning[];
  calls: RequestedCall[];
  /** Undefined if they are in the usual order. */
  blocks: ReplyBlock[] | undefined;
  /** The tool of the last call that was begun, whether or not it was finished. */
  lastTool: string | undefined;
}

interface Prose {
  type: 'text' | 'reasoning';
  text: string;
  /** Read only at the end, since OpenRouter's package goes on adding to what it has handed over. */
  metadata?: SharedV4ProviderMetadata;
}
type Call = Extract<LanguageModelV4StreamPart, { type: 'tool-call' }>;

const USUAL_ORDER = /^(reasoning,)*(text,)?(call,)*$/;

const toProviderData = (metadata: SharedV4ProviderMetadata | undefined) =>
  metadata && parseJson(ProviderData, JSON.stringify(metadata));

export class ReplyBuilder {
  readonly #parts: (Prose | Call)[] = [];
  readonly #open = new Map<string, Prose>();
  readonly #show: (delta: Delta) => void;
  readonly #thinkTags: ThinkTags | undefined;
  #textId = '';
  #lastTool: string | undefined;
  /** Part of the reply is on the screen. */
  shown = false;

  constructor(show: (delta: Delta) => void, { thinkTags }: { thinkTags: boolean }) {
    this.#show = show;
    this.#thinkTags = thinkTags ? new ThinkTags() : undefined;
  }

  add(part: LanguageModelV4StreamPart): void {
    switch (part.type) {
      case 'text-start':
      case 'text-end':
      case 'text-delta':
        if (part.type === 'text-start') this.#open.delete(`text ${part.id}`);
        this.#textId = part.id;
        if (part.type === 'text-delta') {
          for (const delta of this.#thinkTags?.push(part.delta) ?? [{ type: 'text', delta: part.delta }])
            this.#extend(part.id, delta);
        }
        if (part.providerMetadata) this.#block('text', part.id).metadata = part.providerMetadata;
        return;
      case 'reasoning-start':
      case 'reasoning-end':
      case 'reasoning-delta':
        if (part.type === 'reasoning-start') this.#open.delete(`reasoning ${part.id}`);
        if (part.type === 'reasoning-delta') this.#extend(part.id, { type: 'reasoning', delta: part.delta });
        if (part.providerMetadata) this.#block('reasoning', part.id).metadata = part.providerMetadata;
        return;
      case 'tool-input-start':
      case 'tool-call':
        this.#lastTool = part.toolName;
        if (part.type === 'tool-call') this.#parts.push(part);
        return;
      default:
    }
  }

  finish(): ReplyParts {
    for (const delta of this.#thinkTags?.end() ?? []) this.#extend(this.#textId, delta);
    this.#findUntaggedReasoning();
    const reply = { text: '', lastTool: this.#lastTool };
    const reasoning: Reasoning[] = [];
    const calls: RequestedCall[] = [];
    const blocks: ReplyBlock[] = [];
    for (const part of this.#parts) {
      const provider_data = toProviderData(part.type === 'tool-call' ? part.providerMetadata : part.metadata);
      if (part.type === 'tool-call') {
        calls.push({ id: part.toolCallId, name: part.toolName, json: part.input, provider_data });
        blocks.push({ type: 'call' });
      } else if (part.type === 'text') {
        reply.text += part.text;
        blocks.push({ type: 'text', length: part.text.length, provider_data });
      } else if (provider_data ?? part.text.trim()) {
        reasoning.push({ text: part.text, provider_data });
        blocks.push({ type: 'reasoning' });
      }
    }
    const usual =
      USUAL_ORDER.test(blocks.map(({ type }) => `${type},`).join('')) &&
      !blocks.some((block) => block.type === 'text' && block.provider_data);
    return { ...reply, reasoning, calls, blocks: usual ? undefined : blocks };
  }

  #findUntaggedReasoning(): void {
    const [first] = this.#parts;
    const split = this.#thinkTags && first?.type === 'text' ? splitAtLoneClose(first.text) : undefined;
    if (split)
      this.#parts.splice(
        0,
        1,
        { type: 'reasoning', text: split.reasoning },
        { type: 'text', text: split.answer },
      );
  }

  #extend(id: string, delta: Delta): void {
    if (delta.delta === '') return;
    this.#block(delta.type, id).text += delta.delta;
    this.shown = true;
    this.#show(delta);
  }

  #block(type: Prose['type'], id: string): Prose {
    const open = this.#open.get(`${type} ${id}`);
    if (open) return open;
    const block = { type, text: '' };
    this.#open.set(`${type} ${id}`, block);
    this.#parts.push(block);
    return block;
  }
}
