import { countOf } from './text.ts';

/** The tools whose histories can be imported, by the name that a log's `import` event gives them. */
export const TOOL_NAMES = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  pi: 'pi',
  agentty: 'agentty',
  chatgpt: 'ChatGPT',
  'claude-ai': 'Claude.ai',
};
export type ToolId = keyof typeof TOOL_NAMES;

/** A tool's history, in its usual place on this machine. */
export interface FoundHistory {
  tool: ToolId;
  folders: string[];
  conversations: number;
  bytes: number;
  updated_at: string;
}

export interface ImportFailure {
  source: string;
  reason: string;
  /** The conversation is in Clew, without the part that `reason` names. */
  partial?: true;
}

/** Counts of conversations. A conversation is counted once it is on disk. */
export interface ImportCounts {
  imported: number;
  updated: number;
  unchanged: number;
}

export interface ImportReport extends ImportCounts {
  failed: ImportFailure[];
  /** Conversations in which nothing was said. */
  empty: number;
  /** Records that hold no message: settings, progress, hidden context and unknown kinds. */
  skipped_records: number;
  /** ChatGPT messages that an edit or a regenerated reply had replaced. */
  replaced_messages: number;
  cancelled: boolean;
}

export interface ImportProgress extends ImportCounts {
  bytes: number;
  total_bytes: number;
}

export function describeCounts({ imported, updated, unchanged }: ImportCounts): string {
  const others = Object.entries({ updated, unchanged }).filter(([, count]) => count > 0);
  return [
    `${countOf(imported, 'conversation')} imported`,
    ...others.map(([what, count]) => `${count.toLocaleString('en')} ${what}`),
  ].join(', ');
}

/** A sentence on what was passed over on purpose, or nothing. */
export function describeSkipped({ empty, skipped_records, replaced_messages }: ImportReport): string {
  const skipped = [
    empty > 0 && countOf(empty, 'empty conversation'),
    replaced_messages > 0 && `${countOf(replaced_messages, 'message')} replaced by an edit or a retry`,
    skipped_records > 0 && `${countOf(skipped_records, 'record')} with no message`,
  ].filter((phrase) => phrase !== false);
  return skipped.length > 0 ? `Skipped ${new Intl.ListFormat('en').format(skipped)}.` : '';
}

export const EXPORT_FORMATS = ['md', 'html', 'zip'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];
