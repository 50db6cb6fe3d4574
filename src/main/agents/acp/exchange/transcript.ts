// Turns what an agent reports into the thread's messages. Its calls overlap, and the log wants each
// beside its result, so a call is saved when it ends, together with what was said before it.
import type { ContentChunk, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import stripAnsi from 'strip-ansi';
import { z } from 'zod';
import type { ToolCall, ToolStatus } from '../../../../shared/log/content.ts';
import { PlanStep } from '../../../../shared/log/external.ts';
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import { newId } from '../../../store/threads/thread-store.ts';
import { storeOutput } from '../../../workspace/processes/output/output-store.ts';
import type { MaskStream } from '../../../workspace/secrets/masker.ts';
import type { Attempt } from '../../agent.ts';
import { bytesOf, readBlocks, textOf } from '../../mcp/content-blocks.ts';
import { storeInput, storeResult } from '../../stored-call.ts';
import { asOneDiff, type WorkspaceFiles } from './workspace-files.ts';
import { ReportedCall } from './reported-call.ts';
import type { UsageMeter } from './usage-meter.ts';

/** opencode keeps its plan with a tool, and does not report it as one. */
const TodoInput = z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) });

type Recording = Pick<Attempt, 'options' | 'signal' | 'gate' | 'masker' | 'show' | 'save'>;

/** Its methods must be called one at a time, as a message that is saved replaces all that was streamed. */
export class Transcript {
  readonly #attempt: Recording;
  readonly #blobs: BlobStore;
  readonly #files: WorkspaceFiles;
  readonly #usage: UsageMeter;
  readonly #open = new Map<string, ReportedCall>();
  readonly #ended = new Set<string>();
  #said = { text: '', reasoning: '' };
  readonly #saying: Record<'text' | 'reasoning', MaskStream>;
  /** The search for secrets, which runs while the agent's model thinks. */
  readonly #secretsFound: Promise<void>;
  #lastChunk: { text?: string | null; reasoning?: string | null } = {};
  #plan = '';
  /** When the update being recorded arrived, and when the one before it did. */
  #arrived = { now: Date.now(), before: Date.now() };

  constructor(attempt: Recording, blobs: BlobStore, files: WorkspaceFiles, usage: UsageMeter) {
    this.#attempt = attempt;
    this.#blobs = blobs;
    this.#files = files;
    this.#usage = usage;
    this.#saying = { text: attempt.masker.stream(), reasoning: attempt.masker.stream() };
    // A failure is thrown by `record`, if the agent ever reports anything.
    (this.#secretsFound = attempt.masker.refresh()).catch(() => undefined);
  }

  /** The newest of the calls that have not ended. */
  get latestCall(): ReportedCall | undefined {
    return [...this.#open.values()].at(-1);
  }

  async record(update: SessionUpdate, arrivedAt: number): Promise<void> {
    this.#arrived = { now: arrivedAt, before: this.#arrived.now };
    await this.#secretsFound;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return this.#say('text', update);
      case 'agent_thought_chunk':
        // A message shows its reasoning above its text.
        if (this.#said.text !== '') await this.#saveReply();
        return this.#say('reasoning', update);
      case 'tool_call':
        return this.#advance(update);
      case 'tool_call_update':
        return this.#ended.has(update.toolCallId) ? undefined : this.#advance(update);
      case 'plan':
        return this.#savePlan(update.entries);
      case 'usage_update':
        this.#usage.update(update);
        return;
      default:
        return;
    }
  }

  /** The call with the update applied, opened if it is new. */
  track(update: ToolCallUpdate, startedAt = Date.now()): ReportedCall {
    const id = update.toolCallId;
    const call = this.#open.get(id) ?? new ReportedCall(id, this.#attempt.gate.open(id));
    this.#open.set(call.id, call);
    this.#ended.delete(call.id);
    call.absorb(update);
    if (call.effect) call.gated.report({ ...call.effect, at: startedAt });
    this.#show(call);
    return call;
  }

  /** `note` closes its output. A call that has ended already is left as it is. */
  async end(call: ReportedCall, status: ToolStatus, note?: string): Promise<void> {
    if (!this.#open.delete(call.id)) return;
    this.#ended.add(call.id);
    const { duration_ms } = call.gated;
    const named = { name: call.name, target: this.#targetOf(call) };
    const { masker } = this.#attempt;
    if (call.effect?.command) await masker.refresh();
    if (call.kind === 'read' && status === 'ok')
      for (const path of call.paths) await this.#files.noteRead(path);
    const json = JSON.stringify(call.input ?? {}, (_key, value: unknown) =>
      typeof value === 'string' ? masker.mask(value) : value,
    );
    const input: unknown = JSON.parse(json);
    const diffs = call.shownDiff
      ? []
      : await this.#files.diffs(call.diffs, status === 'ok' ? 'made' : 'proposed');
    const diff = call.shownDiff ?? asOneDiff(diffs);
    const output = [call.output, note].filter(Boolean).join('\n');
    const result = await storeResult(this.#blobs, {
      output: call.kind === 'execute' ? await storeOutput(this.#blobs, masker, output) : masker.mask(output),
      attachments: (await readBlocks(this.#blobs, call.blocks, masker)).attachments,
      diff: diff && masker.maskDiff(diff),
      status,
    });
    this.#sayPlan(call);
    await this.#saveReply({
      id: call.id,
      ...named,
      ...(await storeInput(this.#blobs, json, input)),
    });
    await call.gated.save({
      type: 'message',
      role: 'tool',
      call_id: call.id,
      ...named,
      duration_ms,
      ...result,
    });
    const todos = status === 'ok' ? TodoInput.safeParse(input).data?.todos : undefined;
    if (todos) await this.#savePlan(todos);
  }

  /** Saves all that is left, whether or not the agent brought its turn to an end. */
  async finish(completed: boolean): Promise<void> {
    for (const call of [...this.#open.values()]) {
      if (this.#attempt.signal.aborted) await this.end(call, 'stopped', 'Stopped by the user.');
      else await this.end(call, 'unknown', 'The agent reported no result. The call may have run in part.');
    }
    await this.#saveReply(undefined, !completed);
  }

  async #say(part: 'text' | 'reasoning', { content, messageId }: ContentChunk): Promise<void> {
    if (bytesOf(content) !== undefined) {
      // Only a result can hold a file.
      const shown = {
        toolCallId: newId(),
        title: content.type,
        kind: 'think' as const,
        status: 'completed' as const,
      };
      return this.#advance({ ...shown, content: [{ type: 'content', content }] });
    }
    const startsAnother = this.#said[part] !== '' && messageId && messageId !== this.#lastChunk[part];
    const delta = (startsAnother ? '\n\n' : '') + textOf(content);
    this.#lastChunk[part] = messageId ?? this.#lastChunk[part];
    this.#said[part] += delta;
    this.#showSaid(part, delta);
  }

  #showSaid(part: 'text' | 'reasoning', said: string): void {
    const delta = this.#saying[part].write(said);
    if (delta !== '') this.#attempt.show({ type: part, delta });
  }

  /** A plan that was put to the user stays in the thread as a reply, unless the agent has made it one. */
  #sayPlan({ plan }: ReportedCall): void {
    const { text } = this.#said;
    if (plan === undefined || text.includes(plan)) return;
    const delta = text === '' ? plan : `\n\n${plan}`;
    this.#said.text += delta;
    this.#showSaid('text', delta);
  }

  async #advance(update: ToolCallUpdate): Promise<void> {
    // A call that is first described with its result ran after the agent was last heard from.
    const isOver = update.status === 'completed' || update.status === 'failed';
    const call = this.track(update, isOver ? this.#arrived.before : this.#arrived.now);
    if (update.status === 'completed') await this.end(call, 'ok');
    else if (update.status === 'failed')
      await this.end(call, this.#attempt.signal.aborted ? 'stopped' : 'error');
  }

  #targetOf(call: ReportedCall): string {
    return this.#attempt.masker.maskCut(call.target((path) => this.#files.nameOf(path)));
  }

  /** An agent sends all of a call's output each time. Only what is new of it is passed on. */
  #show(call: ReportedCall): void {
    if (!call.isDescribed) return;
    const { name, shown, gated } = call;
    const output = stripAnsi(call.output);
    const target = this.#targetOf(call);
    const line = `${name} ${target}`;
    const goesOn = shown?.line === line && output.startsWith(shown.output);
    if (!goesOn) gated.show(name, target);
    const stream = goesOn ? shown.stream : this.#attempt.masker.stream();
    const delta = stream.write(goesOn ? output.slice(shown.output.length) : output);
    if (delta !== '') gated.output(delta);
    call.shown = { line, output, stream };
  }

  async #saveReply(call?: ToolCall, interrupted = false): Promise<void> {
    const { masker } = this.#attempt;
    const [text, reasoning] = [masker.mask(this.#said.text), masker.mask(this.#said.reasoning)];
    for (const part of ['reasoning', 'text'] as const) {
      const delta = this.#saying[part].end();
      if (delta !== '') this.#attempt.show({ type: part, delta });
    }
    if (!call && text === '' && reasoning === '') return;
    await this.#attempt.save({
      type: 'message',
      role: 'assistant',
      text,
      // Which model an agent uses is its own affair, so a reply is credited to the agent.
      model: this.#attempt.options.agent,
      reasoning: reasoning === '' ? undefined : [{ text: reasoning }],
      tool_calls: call && [call],
      usage: this.#usage.take(),
      interrupted: interrupted || undefined,
    });
    this.#said = { text: '', reasoning: '' };
  }

  async #savePlan(entries: { content: string; status: string }[]): Promise<void> {
    const steps = entries.flatMap(
      ({ content, status }) =>
        PlanStep.safeParse({ text: this.#attempt.masker.mask(content), status }).data ?? [],
    );
    if (JSON.stringify(steps) === this.#plan) return;
    this.#plan = JSON.stringify(steps);
    await this.#saveReply();
    await this.#attempt.save({ type: 'plan', steps });
  }
}
