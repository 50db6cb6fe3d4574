// Puts parts together as Clew's events: a reply as one message, and each result right after its call.
import type { ToolCall } from '../../../shared/log/content.ts';
import type { OmitFromEach, ThreadEvent } from '../../../shared/log/events.ts';
import type { AssistantMessage } from '../../../shared/log/messages.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { storeText } from '../../store/blobs/stored-text.ts';
import { decodeText } from '../../disk/text.ts';
import { paragraphs } from '../formats/fields.ts';
import type { Content } from '../formats/format.ts';
import { readAll } from '../source/source-file.ts';
import { storeCall, storeFiles, storeOutput, targetOf } from './store-content.ts';

export type DatedEvent = OmitFromEach<ThreadEvent, 'seq'>;
type Reply = Omit<AssistantMessage, 'seq'>;
type Part<Kind extends Content['kind']> = Extract<Content, { kind: Kind }>;
type Call = Pick<ToolCall, 'id' | 'name' | 'target'>;

export interface Setting {
  /** Names the part, and any message that it begins. */
  key: string;
  at: string;
  project: string | null;
  reply_id?: string;
  model?: string;
}

/** An event, and the results that must follow it. */
interface Step {
  event: DatedEvent;
  reply_id?: string;
  unanswered: Call[];
  results: DatedEvent[];
}

/** How many later events a call waits through for its result. */
const RESULT_WAIT_STEPS = 64;
const NO_RESULT = 'No result was recorded.';

const message = ({ key, at }: Pick<Setting, 'key' | 'at'>) =>
  ({ at, type: 'message', id: key, session_id: null }) as const;

export class EventBuilder {
  readonly #blobs: BlobStore;
  readonly #write: (event: DatedEvent) => void;
  readonly #steps: Step[] = [];
  readonly #importedCalls = new Map<string, Part<'call'>>();

  constructor(blobs: BlobStore, write: (event: DatedEvent) => void) {
    this.#blobs = blobs;
    this.#write = write;
  }

  /** For a part that an earlier import brought. If it is a call, its result may be new. */
  pass(part: Content): void {
    if (part.kind === 'call' && part.call_id) this.#importedCalls.set(part.call_id, part);
    if (part.kind === 'result' && part.call_id) this.#importedCalls.delete(part.call_id);
  }

  async add(part: Content, setting: Setting): Promise<void> {
    if (part.kind === 'result') await this.#addResult(part, setting);
    else if (part.kind === 'reasoning' || part.kind === 'reply' || part.kind === 'call')
      await this.#addToReply(part, setting);
    else this.#push(await this.#eventOf(part, setting));
    while (this.#steps.length > (this.#steps[0]?.unanswered.length ? RESULT_WAIT_STEPS : 1))
      this.#writeFirst();
  }

  /** Calls of the very last reply stay open: they may still be running, and a later import brings their results. */
  end(): void {
    this.#steps.at(-1)?.unanswered.splice(0);
    this.flush();
  }

  /** Writes all that has been added, so that nothing later joins it. */
  flush(): void {
    while (this.#steps.length > 0) this.#writeFirst();
  }

  async #eventOf(
    part: Part<'prompt' | 'command' | 'output' | 'note' | 'halt'>,
    setting: Setting,
  ): Promise<DatedEvent> {
    const base = message(setting);
    const fromUser = { ...base, role: 'user', model: null, project: setting.project } as const;
    switch (part.kind) {
      case 'prompt':
        return {
          ...fromUser,
          agent: 'assistant',
          text: part.text,
          attachments: await storeFiles(this.#blobs, part.files),
        };
      case 'command':
        return { ...fromUser, agent: 'shell', text: part.text, attachments: [] };
      case 'output': {
        const { exit_code } = part;
        const status = exit_code === null ? 'stopped' : exit_code === 0 ? 'ok' : 'error';
        const output = await storeText(this.#blobs, part.text);
        return { ...base, role: 'assistant', ...output, command: { status, exit_code, duration_ms: 0 } };
      }
      case 'note':
        return { ...base, role: 'system', text: part.text };
      case 'halt': {
        const reply = setting.reply_id === undefined ? undefined : this.#openReply(setting);
        if (reply) reply.interrupted = true;
        const error = part.error === undefined ? undefined : { code: 'provider', message: part.error };
        return { at: setting.at, type: 'turn_end', status: error ? 'failed' : 'stopped', error };
      }
    }
  }

  async #addToReply(part: Part<'reasoning' | 'reply' | 'call'>, setting: Setting): Promise<void> {
    const call =
      part.kind === 'call' &&
      (await storeCall(this.#blobs, part.call_id ?? setting.key, part.name, part.input));
    let reply = this.#openReply(setting);
    // Where replies have no ids, one runs from its reasoning through its text to its calls.
    const isPast = setting.reply_id === undefined && !call && (reply?.text || reply?.tool_calls);
    if (!reply || isPast) {
      reply = { ...message(setting), role: 'assistant', text: '', model: setting.model };
      this.#push(reply, setting.reply_id);
    }
    if (part.kind === 'reply') reply.text = paragraphs([reply.text, part.text]);
    if (part.kind === 'reasoning')
      (reply.reasoning ??= []).push({ text: part.whole ? decodeText(await readAll(part.whole)) : part.text });
    if (!call) return;
    (reply.tool_calls ??= []).push(call);
    this.#steps.at(-1)?.unanswered.push(call);
  }

  #openReply({ reply_id }: Setting): Reply | undefined {
    const step = this.#steps.at(-1);
    if (!step || step.reply_id !== reply_id || step.results.length > 0) return undefined;
    const { event } = step;
    return event.type === 'message' && event.role === 'assistant' && !event.command ? event : undefined;
  }

  async #addResult(part: Part<'result'>, setting: Setting): Promise<void> {
    const { call_id, status } = part;
    const output = await storeOutput(this.#blobs, part);
    const files = await storeFiles(this.#blobs, part.files);
    const answers = ({ id }: Call) => call_id === undefined || id === call_id;
    // A result with no id can only answer the reply just before it.
    const step = this.#steps
      .slice(call_id === undefined ? -1 : 0)
      .findLast(({ unanswered }) => unanswered.some(answers));
    const [call] = step?.unanswered.splice(step.unanswered.findIndex(answers), 1) ?? [];
    const earlier = this.#importedCalls.get(call_id ?? '');
    const result: DatedEvent = {
      ...message(setting),
      role: 'tool',
      call_id: call?.id ?? call_id ?? setting.key,
      name: call?.name ?? earlier?.name ?? part.name ?? 'tool',
      target: call?.target ?? targetOf(earlier?.input),
      status,
      duration_ms: 0,
      ...output,
      attachments: files.length > 0 ? files : undefined,
    };
    if (step) step.results.push(result);
    // ChatGPT's tools leave many blank messages that answer nothing.
    else if (call_id !== undefined || output.text !== '' || files.length > 0) this.#push(result);
  }

  #push(event: DatedEvent, reply_id?: string): void {
    this.#steps.push({ event, reply_id, unanswered: [], results: [] });
  }

  #writeFirst(): void {
    const step = this.#steps.shift();
    if (!step) return;
    const { event, results, unanswered } = step;
    for (const each of [event, ...results]) this.#write(each);
    for (const [index, { id: call_id, name, target }] of unanswered.entries()) {
      const base = message({
        key: `${'id' in event ? event.id : ''}.${index}`,
        at: (results.at(-1) ?? event).at,
      });
      this.#write({
        ...base,
        role: 'tool',
        call_id,
        name,
        target,
        status: 'stopped',
        duration_ms: 0,
        text: NO_RESULT,
      });
    }
  }
}
