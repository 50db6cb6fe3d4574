// A log's summary, updated one event at a time. `<id>.meta.json` keeps it between runs.
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { LOCAL_USER } from '../../../shared/ids.ts';
import { TITLE_CHARACTERS } from '../../../shared/limits.ts';
import type { Usage } from '../../../shared/log/content.ts';
import { restoredFolders } from '../../../shared/log/event-types.ts';
import { FORMAT_VERSION, Header, type ThreadEvent } from '../../../shared/log/events.ts';
import { SeqRanges, type Message } from '../../../shared/log/messages.ts';
import { WorktreeLocation } from '../../../shared/log/worktree.ts';
import { oneLine } from '../../../shared/text.ts';
import type { Thread } from '../../../shared/thread.ts';

/** With this many kept, the end of a thread opens without reading the rest, however often it was rewound. */
export const KEPT_RANGES = 16;

export const Summary = z.object({
  header: Header,
  /** Whether any line was Clew's. If none was, the file is somebody else's and is left alone. */
  recognised: z.boolean(),
  /** The header's version, or that of the latest `format` event. */
  format: z.int(),
  /** Well-formed events that only a newer Clew understands. */
  unknown_events: z.int(),
  given_title: z.string(),
  prompt_title: z.string(),
  /** Hidden prompts' too, since an undo shows them again. */
  generated_titles: z.array(z.object({ prompt_seq: z.int(), title: z.string() })),
  pinned: z.boolean(),
  archived: z.boolean(),
  project: z.string().nullable(),
  worktree: WorktreeLocation.nullable(),
  model: z.string().nullable(),
  session_id: z.string().nullable(),
  updated_at: z.string(),
  /** When the user last wrote to it. Unlike `updated_at`, it stays put while a turn runs. */
  prompted_at: z.string().nullable(),
  /** The latest time of any event, an import or a rename too. Retention goes by it. */
  active_at: z.string(),
  last_seq: z.int(),
  /** Past `last_seq` by one more for each damaged line since, as those may have had numbers. */
  next_seq: z.int(),
  turns: z.int(),
  messages: z.int(),
  /** The `seq` of the latest rewind or Erase. It and all after it are visible. */
  revision: z.int(),
  /** The last of the ranges that are visible before `revision`. The rewind's event has them all. */
  last_ranges: SeqRanges,
  has_rewinds: z.boolean(),
  last_import: z.object({ seq: z.int(), at: z.string() }).nullable(),
  has_attachments: z.boolean(),
  damaged_lines: z.int(),
  /** A turn has begun and not ended. If no process holds the write lock, it crashed. */
  turn_open: z.boolean(),
  /** The roots of its checkpoints. */
  worktrees: z.array(z.string()),
  /** By worktree, that of the latest rewind or move: after a crash it tells whether a restore was committed. */
  undo_points: z.record(z.string(), z.string()),
  spent: z.object({ input_tokens: z.number(), output_tokens: z.number(), cost_usd: z.number() }),
});
export type Summary = z.infer<typeof Summary>;

/** The stand-in header serves if the real one is damaged: such a thread goes to the local owner. */
export const emptySummary = (modified: string): Summary => ({
  header: {
    type: 'thread',
    version: FORMAT_VERSION,
    created_at: modified,
    user_id: LOCAL_USER,
    agent: 'assistant',
    client_thread_id: null,
    forked_from: null,
  },
  recognised: false,
  format: FORMAT_VERSION,
  unknown_events: 0,
  given_title: '',
  prompt_title: '',
  generated_titles: [],
  pinned: false,
  archived: false,
  project: null,
  worktree: null,
  model: null,
  session_id: null,
  updated_at: modified,
  prompted_at: null,
  active_at: modified,
  last_seq: 0,
  next_seq: 1,
  turns: 0,
  messages: 0,
  revision: 0,
  last_ranges: [],
  has_rewinds: false,
  last_import: null,
  has_attachments: false,
  damaged_lines: 0,
  turn_open: false,
  worktrees: [],
  undo_points: {},
  spent: { input_tokens: 0, output_tokens: 0, cost_usd: 0 },
});

export const FORK_PREFIX = 'Fork of ';

export const toTitle = (text: string): string => oneLine(text, TITLE_CHARACTERS);

/** The title that a thread takes from its opening messages. */
export function titleFrom(message: Message): string {
  if (message.role === 'system') return message.fork ? toTitle(FORK_PREFIX + message.fork.parent_title) : '';
  if (message.role !== 'user' || message.origin) return '';
  return toTitle(message.text) || toTitle(message.attachments.map(({ name }) => name).join(', '));
}

function advance(summary: Summary, { seq, at }: { seq: number; at: string }): void {
  if (!summary.recognised || Date.parse(at) > Date.parse(summary.active_at)) summary.active_at = at;
  summary.recognised = true;
  summary.last_seq = seq;
  summary.next_seq = seq + 1;
}

export function absorbUnknown(summary: Summary, event: { seq: number; at: string }): void {
  advance(summary, event);
  summary.unknown_events++;
}

/** Updates the summary in place. After a rewind, the caller recounts turns and messages. */
export function absorb(summary: Summary, event: ThreadEvent): void {
  advance(summary, event);
  switch (event.type) {
    case 'message':
      return absorbMessage(summary, event);
    case 'turn_retry':
      summary.turn_open = true;
      summary.archived = false;
      summary.session_id = event.session_id;
      summary.model = event.model ?? summary.model;
      if (event.place) summary.project = event.place.project;
      return;
    case 'turn_end':
      summary.turn_open = false;
      return;
    case 'checkpoint':
      if (!summary.worktrees.includes(event.worktree)) summary.worktrees.push(event.worktree);
      return;
    case 'rewind':
      summary.revision = event.seq;
      summary.last_ranges = event.visible.slice(-KEPT_RANGES);
      summary.has_rewinds = true;
      for (const { worktree, undo_point } of restoredFolders(event))
        summary.undo_points[worktree] = undo_point;
      summary.updated_at = event.at;
      return;
    case 'move':
      summary.undo_points[event.root] = event.undo_point;
      return;
    case 'erase':
      summary.revision = event.seq;
      summary.last_ranges = event.seq > 1 ? [[1, event.seq - 1]] : [];
      return;
    case 'format':
      summary.format = Math.max(summary.format, event.version);
      return;
    case 'title':
      summary.given_title = toTitle(event.title);
      return;
    case 'generated_title':
      summary.generated_titles.push({ prompt_seq: event.prompt_seq, title: toTitle(event.title) });
      if (event.usage) spend(summary, event.usage);
      return;
    case 'context_summary':
      if (event.usage) spend(summary, event.usage);
      return;
    case 'archive':
      summary.archived = event.archived;
      return;
    case 'pin':
      summary.pinned = event.pinned;
      return;
    case 'relink':
      summary.project = event.project;
      return;
    case 'worktree':
      summary.worktree = { path: event.path, folder: event.folder };
      return;
    case 'import':
      summary.last_import = { seq: event.seq, at: event.at };
      return;
    case 'snapshot_failure':
    case 'worktree_setup':
    case 'context_trim':
    case 'attachment_drop':
    case 'program_end':
    case 'agent_session':
    case 'expansion':
    case 'instructions':
    case 'skill_use':
    case 'plan':
      return;
  }
}

function absorbMessage(summary: Summary, message: Message): void {
  if (summary.turns === 0) summary.prompt_title = titleFrom(message) || summary.prompt_title;
  summary.messages++;
  summary.updated_at = message.at;
  summary.session_id = message.session_id ?? summary.session_id;
  if (message.role === 'user') {
    summary.turns++;
    summary.prompted_at = message.at;
    summary.archived = false;
    // A message that no session ran, such as an imported one, leaves no turn to recover.
    summary.turn_open = message.session_id !== null;
    summary.project = message.project;
    summary.has_attachments ||= message.attachments.length > 0;
    summary.model = message.model ?? summary.model;
  } else if (message.role === 'system' && message.fork) {
    summary.project = message.fork.project;
  } else if (message.role === 'assistant' && message.usage) {
    spend(summary, message.usage);
  }
}

function spend({ spent }: Summary, usage: Usage): void {
  spent.input_tokens += usage.input_tokens;
  spent.output_tokens += usage.output_tokens;
  spent.cost_usd += usage.cost_usd ?? 0;
}

/** Why nothing of the log can be shown. */
export function whyUnreadable({ header, recognised }: Summary): ClewError | undefined {
  if (header.version > FORMAT_VERSION) {
    const message = `This thread was written by a newer Clew (format ${header.version}). Update Clew to open it.`;
    return new ClewError('newer_format', message);
  }
  if (recognised) return undefined;
  return new ClewError('unavailable', 'This file is not a Clew thread in UTF-8, so Clew leaves it as it is.');
}

export function whyReadOnly(summary: Summary): ClewError | undefined {
  const unreadable = whyUnreadable(summary);
  if (unreadable || (summary.format <= FORMAT_VERSION && summary.unknown_events === 0)) return unreadable;
  return new ClewError(
    'newer_format',
    'Part of this thread was written by a newer Clew. Update Clew to see all of it and go on.',
  );
}

/** Where the thread's files are. */
export const folderOf = ({ worktree, project }: Summary): string | null => worktree?.folder ?? project;

export function toThread(id: string, summary: Summary, generatedTitle = ''): Thread {
  const { user_id, agent, client_thread_id, created_at, forked_from } = summary.header;
  const read_only = whyReadOnly(summary)?.message ?? null;
  return {
    id,
    user_id,
    agent,
    client_thread_id,
    title: summary.given_title || generatedTitle || summary.prompt_title || (read_only ? id : 'New thread'),
    created_at,
    updated_at: summary.updated_at,
    message_count: summary.messages,
    session_id: summary.session_id,
    forked_from,
    pinned: summary.pinned,
    archived: summary.archived,
    project: summary.project,
    worktree: summary.worktree?.path ?? null,
    read_only,
  };
}
