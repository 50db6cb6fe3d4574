// A tool call as an agent reports it, a few fields at a time.
import type { Diff, ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk';
import { join } from 'shlex';
import { z } from 'zod';
import type { MaskStream } from '../../../workspace/secrets/masker.ts';
import type { Call, Report } from '../../gate.ts';
import { isRecallTool, lookupNamed } from '../../../../shared/lookup-tools.ts';
import { textOf, type Block } from '../../mcp/content-blocks.ts';
import { toTarget } from '../../stored-call.ts';

const FILE_KINDS: readonly ToolKind[] = ['read', 'edit', 'delete', 'move'];

const HARMLESS_KINDS: readonly ToolKind[] = ['read', 'search', 'think', 'fetch', 'switch_mode'];

// The protocol leaves a tool's input and output to the agent. These are the shapes that the presets use.
const Fields = z.record(z.string(), z.unknown());
const CommandInput = z.object({
  command: z.union([z.string().min(1), z.array(z.string()).min(1).transform(join)]),
  cwd: z.string().optional().catch(undefined),
  workdir: z.string().optional().catch(undefined),
});
const RawOutput = z.union([
  z.string(),
  z.object({ output: z.string() }).transform(({ output }) => output),
  z.object({ formatted_output: z.string() }).transform(({ formatted_output }) => formatted_output),
]);
const FetchInput = z.object({ url: z.url({ protocol: /^https?$/ }) });
const McpInput = z.object({ server: z.string(), tool: z.string() });
const Query = z.object({ query: z.string() });
const LookupInput = Query.or(z.object({ arguments: Query }).transform((call) => call.arguments));
const PlanInput = z.object({ plan: z.string().trim().min(1) });
/** Codex sends a command's output only here, a piece at a time. */
const OutputPiece = z.object({ terminal_output_delta: z.object({ data: z.string() }) });
/** Some agents wrap a command's output for a Markdown view. */
const FENCED = /^(`{3,})\w*\n(.*)\n\1\s*$/s;

/** Clew could not find it again, to erase it with the thread that it quotes. */
const NOT_KEPT = '[What the agent was told of other threads is not kept here.]';

export class ReportedCall {
  readonly id: string;
  readonly gated: Call;
  kind: ToolKind = 'other';
  input: unknown;
  blocks: Block[] = [];
  diffs: Diff[] = [];
  paths: string[] = [];
  /** The diff that the user was shown, which is fuller than the one an agent reports afterwards. */
  shownDiff: string | undefined;
  /** What is on screen of it. */
  shown: { line: string; output: string; stream: MaskStream } | undefined;
  #name: string | undefined;
  #firstTitle = '';
  #title = '';
  #rawOutput: unknown;
  #streamed = '';
  #pending = false;

  constructor(id: string, gated: Call) {
    this.id = id;
    this.gated = gated;
  }

  absorb({
    kind,
    status,
    name,
    title,
    content,
    locations,
    rawInput,
    rawOutput,
    _meta,
  }: ToolCallUpdate): void {
    // A permission request may describe the same call more vaguely, and with only part of its input.
    if (kind && kind !== 'other') this.kind = kind;
    const [before, now] = [this.input, rawInput].map((input) => Fields.safeParse(input).data);
    this.input = before && now ? { ...before, ...now } : (rawInput ?? this.input);
    this.#pending = status ? status === 'pending' : this.#pending;
    this.#name = name ?? this.#name;
    this.#title = title || this.#title;
    this.#firstTitle ||= this.#title;
    this.#rawOutput = rawOutput ?? this.#rawOutput;
    this.#streamed += OutputPiece.safeParse(_meta).data?.terminal_output_delta.data ?? '';
    if (locations?.length) this.paths = locations.map(({ path }) => path);
    if (!content) return;
    this.blocks = content.flatMap((item) => (item.type === 'content' ? item.content : []));
    const diffs = content.filter((item) => item.type === 'diff');
    if (diffs.length > 0) this.diffs = diffs;
  }

  /** An agent may announce a call while its model is still writing the input, when there is nothing to show. */
  get isDescribed(): boolean {
    if (!this.#pending) return true;
    if (this.kind === 'execute') return this.command !== undefined;
    return this.files.length > 0 || JSON.stringify(this.input ?? {}) !== '{}';
  }

  /** Its kind, where it has one, so that it reads like the assistant's calls. */
  get name(): string {
    if (this.lookup) return this.lookup;
    if (this.kind === 'execute') return 'shell';
    if (this.plan !== undefined) return 'plan';
    return this.kind === 'other' || this.kind === 'think' ? (this.#name ?? 'tool') : this.kind;
  }

  /** The first title is often the tool's name, and later ones what it was used for. */
  get title(): string {
    return this.#title.startsWith(this.#firstTitle) ? this.#title : `${this.#firstTitle}: ${this.#title}`;
  }

  get command(): { command: string; folder: string | undefined } | undefined {
    const input = this.kind === 'execute' ? CommandInput.safeParse(this.input).data : undefined;
    return input && { command: input.command, folder: input.workdir ?? input.cwd };
  }

  /** The plan that it asks to carry out, in Markdown. */
  get plan(): string | undefined {
    return this.kind === 'switch_mode' ? PlanInput.safeParse(this.input).data?.plan : undefined;
  }

  /** The host of the page that it fetches. */
  get host(): string | undefined {
    const url = this.kind === 'fetch' ? FetchInput.safeParse(this.input).data?.url : undefined;
    return url && new URL(url).hostname;
  }

  /** The tool of Clew's own look-up server that it calls. That server asks for itself, where there is need. */
  get lookup(): string | undefined {
    const isPlain = this.kind === 'other' && this.files.length === 0;
    return isPlain ? lookupNamed(this.#name ?? this.#firstTitle) : undefined;
  }

  /** An MCP tool's name in rules, where the agent gives it. */
  get ruleName(): string | undefined {
    const { server, tool } = McpInput.safeParse(this.input).data ?? {};
    const names = [this.#name, this.#firstTitle, server && `mcp__${server}__${tool ?? ''}`];
    return names.find((name) => /^mcp__[\w-]+$/.test(name ?? ''));
  }

  get files(): string[] {
    return [...new Set([...this.paths, ...this.diffs.map(({ path }) => path)])];
  }

  /** What it may change, if anything. */
  get effect(): Omit<Report, 'at'> | undefined {
    if (HARMLESS_KINDS.includes(this.kind) || this.lookup || !this.isDescribed) return undefined;
    const paths = this.kind === 'execute' ? [] : this.files;
    return {
      command: paths.length === 0 || (this.kind === 'other' && this.diffs.length === 0),
      paths,
      pending: this.#pending,
    };
  }

  target(nameOf: (path: string) => string): string {
    if (this.plan !== undefined) return toTarget(this.plan.replace(/^#+ /, '').replace(/\n.*/s, ''));
    if (this.lookup) return toTarget(LookupInput.safeParse(this.input).data?.query ?? '');
    const files = FILE_KINDS.includes(this.kind) ? this.files.map(nameOf).join(', ') : '';
    return toTarget(this.command?.command ?? (files || (this.name === 'tool' ? this.title : this.#title)));
  }

  get output(): string {
    if (isRecallTool(this.lookup ?? '')) return NOT_KEPT;
    const text = this.blocks.map(textOf).filter(Boolean).join('\n');
    if (text !== '') return FENCED.exec(text)?.[2] ?? text;
    if (this.#streamed || this.blocks.length > 0 || this.#rawOutput === undefined) return this.#streamed;
    return RawOutput.safeParse(this.#rawOutput).data ?? JSON.stringify(this.#rawOutput, null, 2);
  }
}
