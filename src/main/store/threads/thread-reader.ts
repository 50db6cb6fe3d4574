// The visible thread. Every read costs what it returns, whatever the length of the log.
import { isExternalAgent } from '../../../shared/agents.ts';
import type { Usage } from '../../../shared/log/content.ts';
import type { TurnEnd } from '../../../shared/log/events.ts';
import type { SeqRanges, UserMessage } from '../../../shared/log/messages.ts';
import type { Entry, Page, PageAnchor, Thread, ThreadDetail, UnreadLine } from '../../../shared/thread.ts';
import { rowsIn, takeRows } from '../../../shared/tool-calls.ts';
import { BranchTree } from './branch-tree.ts';
import { readLineage } from './lineage.ts';
import type { Kind, LineRecord } from './offsets.ts';
import { firstWhere, inRanges } from './ranges.ts';
import { folderOf, toThread, type Summary } from './summary.ts';
import type { ThreadLog } from './thread-log.ts';

export const MESSAGE_KINDS: readonly Kind[] = ['user', 'assistant', 'tool', 'system'];
const USAGE_SEARCH_REPLIES = 20;
const OPTIONS_SEARCH_EVENTS = 500;

export class ThreadReader {
  readonly id: string;
  readonly #log: ThreadLog;

  constructor(log: ThreadLog) {
    this.id = log.files.id;
    this.#log = log;
  }

  get summary(): Readonly<Summary> {
    return this.#log.summary;
  }

  get thread(): Thread {
    const generated = this.summary.generated_titles.findLast(({ prompt_seq }) => this.isVisible(prompt_seq));
    return toThread(this.id, this.summary, generated?.title);
  }

  get detail(): ThreadDetail {
    const { revision, last_seq, turns, has_rewinds, model, spent } = this.summary;
    const last_usage = this.#lastUsage();
    const agent_options = this.agentOptions(this.thread.agent);
    return {
      ...this.thread,
      revision,
      edition: this.#log.edition,
      last_seq,
      folder: folderOf(this.summary),
      inherits_worktree: this.inheritsWorktree,
      turn_count: turns,
      has_rewinds,
      model,
      agent_options,
      last_usage,
      spent,
    };
  }

  get inheritsWorktree(): boolean {
    const { turns, worktree, header } = this.summary;
    const note = turns === 0 && !worktree && header.forked_from !== null ? this.at(1) : undefined;
    return note?.type === 'message' && note.role === 'system' && note.fork?.worktree === true;
  }

  /** How the thread's last turn ended, unless something has been said since. */
  get lastEnd(): TurnEnd | undefined {
    const last = this.before(Infinity).find(({ type }) => type === 'turn_end' || type === 'message');
    return last?.type === 'turn_end' ? last : undefined;
  }

  /** The agent of its latest turn. A `!` command does not count. */
  get lastAgent(): string {
    for (const entry of this.before(Infinity, ['user']))
      if (entry.type === 'message' && entry.role === 'user' && entry.agent !== 'shell') return entry.agent;
    const { agent } = this.thread;
    return agent === 'shell' ? 'assistant' : agent;
  }

  /** The model and other options that were chosen for an external agent's last turn. */
  agentOptions(agent: string): Record<string, string> | undefined {
    if (!isExternalAgent(agent)) return undefined;
    for (const entry of this.before(Infinity, ['other']).take(OPTIONS_SEARCH_EVENTS))
      if (entry.type === 'agent_session' && entry.agent === agent) return entry.options;
    return undefined;
  }

  get visibleRanges(): SeqRanges {
    // First, as reading them may rebuild the index, and so change the summary.
    const earlier = this.#earlierRanges();
    const { revision, last_seq } = this.summary;
    return last_seq === 0 ? [] : [...earlier, [Math.max(revision, 1), last_seq]];
  }

  isVisible(seq: number): boolean {
    const { revision, last_seq } = this.summary;
    if (seq >= Math.max(revision, 1)) return seq <= last_seq;
    // Reading the ranges may rebuild the index, and so move the revision back.
    return inRanges(this.#earlierRanges(), seq) || seq >= Math.max(this.summary.revision, 1);
  }

  /** Visible entries after `seq`, oldest first. Lines of other kinds are not even read. */
  after(seq: number, kinds?: readonly Kind[]): Generator<Entry> {
    return this.#walk(seq, 1, kinds);
  }

  /** Visible entries before `seq`, newest first. */
  before(seq: number, kinds?: readonly Kind[]): Generator<Entry> {
    return this.#walk(seq, -1, kinds);
  }

  /** The entries in the ranges, visible now or not. */
  *within(ranges: SeqRanges, kinds?: readonly Kind[]): Generator<Entry> {
    for (const [first, last] of ranges) {
      for (let position = this.#positionOf(first); ; position++) {
        const record = this.#recordAt(position);
        if (!record || record.seq > last) break;
        if (!kinds || kinds.includes(record.kind)) yield this.#entry(record);
      }
    }
  }

  async branchTree(): Promise<BranchTree> {
    return new BranchTree(await readLineage(this.#log));
  }

  /** How many visible messages there are up to and including `seq`. */
  messagesThrough(seq: number): number {
    return this.#log.lookUp((index) => index.nextVisible(seq + 1, -1))?.record.messages ?? 0;
  }

  /** The event with that `seq`, visible or not. */
  at(seq: number): Entry | undefined {
    const record = this.#recordAt(this.#positionOf(seq));
    return record?.seq === seq ? this.#entry(record) : undefined;
  }

  /** The message that starts a visible turn. */
  prompt(turn: number): (UserMessage & Entry) | undefined {
    if (turn < 1 || turn > this.summary.turns) return undefined;
    const record = this.#log.lookUp((index) => {
      // A binary search over `seq`, as turn numbers only rise along the visible thread. Damaged lines are
      // numbered n + 0.5, so looking after that skips them.
      const reaches = (seq: number) => (index.nextVisible(seq + 0.5, 1)?.record.turns ?? Infinity) >= turn;
      return index.nextVisible(firstWhere(this.summary.last_seq, reaches) + 0.5, 1)?.record;
    });
    const entry = record && this.#entry(record);
    return entry?.type === 'message' && entry.role === 'user' ? entry : undefined;
  }

  /** `limit` counts rows as the window draws them, so a page of calls that fold has more entries. */
  page(anchor: PageAnchor, limit: number): Page {
    const older = (seq: number, rows: number) => takeRows(this.before(seq), rows).reverse();
    const newer = (seq: number, rows: number) => takeRows(this.after(seq), rows);
    let entries: Entry[];
    if (anchor === 'end') entries = older(Infinity, limit);
    else if ('before' in anchor) entries = older(anchor.before, limit);
    else if ('after' in anchor) entries = newer(anchor.after, limit);
    else if ('around' in anchor) {
      // It is shown near the top, so most of the page follows it if the thread goes on that far.
      entries = older(anchor.around, Math.round(limit / 4));
      entries.push(...newer(entries.at(-1)?.seq ?? 0, limit - rowsIn(entries)));
      entries.unshift(...older(entries[0]?.seq ?? 0, limit - rowsIn(entries)));
    } else {
      const prompt = this.prompt(anchor.turn);
      entries = prompt ? [prompt, ...newer(prompt.seq, limit - 1)] : older(Infinity, limit);
    }
    const beyond = (entry: Entry | undefined, direction: 1 | -1) =>
      entry !== undefined &&
      this.#log.lookUp((index) => index.nextVisible(entry.seq, direction)) !== undefined;
    const { revision } = this.summary;
    return { entries, has_older: beyond(entries[0], -1), has_newer: beyond(entries.at(-1), 1), revision };
  }

  *#walk(seq: number, direction: 1 | -1, kinds?: readonly Kind[]): Generator<Entry> {
    let position: number | undefined;
    for (;;) {
      const next = this.#log.lookUp((index) => index.nextVisible(seq, direction, position));
      if (!next) return;
      ({ position } = next);
      ({ seq } = next.record);
      if (!kinds || kinds.includes(next.record.kind)) yield this.#entry(next.record);
    }
  }

  #positionOf(seq: number): number {
    return this.#log.lookUp((index) => index.positionOf(seq));
  }

  #earlierRanges(): SeqRanges {
    return this.#log.lookUp((index) => index.earlierRanges);
  }

  #recordAt(position: number): LineRecord | undefined {
    return this.#log.lookUp((index) => (position < index.offsets.count ? index.record(position) : undefined));
  }

  #entry(record: LineRecord): Entry {
    const event = this.#log.lookUp((index) => index.event(record));
    const unread: UnreadLine = { type: record.kind === 'unknown' ? 'unknown' : 'damaged', seq: record.seq };
    return Object.assign(event ?? unread, { turn: record.turns });
  }

  #lastUsage(): Usage | null {
    for (const entry of this.before(Infinity, ['assistant']).take(USAGE_SEARCH_REPLIES)) {
      if (entry.type !== 'message' || entry.role !== 'assistant' || !entry.usage) continue;
      const trim = this.after(entry.seq)
        .take(USAGE_SEARCH_REPLIES)
        .find((later) => later.type === 'context_trim');
      return trim?.tokens === undefined ? entry.usage : { ...entry.usage, context_tokens: trim.tokens };
    }
    return null;
  }
}
