// What each tool's history is turned into, before it becomes a thread.
import type { ToolStatus } from '../../../shared/log/content.ts';
import type { ToolId } from '../../../shared/transfer.ts';
import type { SourceFile } from '../source/source-file.ts';

/** A file that came with a message. Without `content`, the history only names it. */
export interface AttachedFile {
  name: string;
  content?: { base64: string } | { text: string } | { file: SourceFile };
}

/** Text that the history may keep in a file of its own, which is read only if it is needed. */
export interface LongText {
  text: string;
  whole?: SourceFile;
}

export type Content =
  | { kind: 'prompt'; text: string; files?: AttachedFile[] }
  /** A command that the user ran, and then what it printed. */
  | { kind: 'command'; text: string }
  | { kind: 'output'; text: string; exit_code: number | null }
  | ({ kind: 'reasoning' } & LongText)
  | { kind: 'reply'; text: string }
  | { kind: 'call'; call_id?: string; name: string; input: unknown }
  | ({
      kind: 'result';
      call_id?: string;
      name?: string;
      status: ToolStatus;
      files?: AttachedFile[];
    } & LongText)
  /** Said by neither side: a summary, a notification. */
  | { kind: 'note'; text: string }
  /** The turn ended early: with an error, or else because it was stopped. */
  | { kind: 'halt'; error?: string };

/** What the parts of one record share. */
export interface Origin {
  /** The record's id, if it has one that never changes. Otherwise its timestamp identifies it. */
  id?: string;
  at?: string;
  /** The same for the parts of one reply. */
  reply_id?: string;
  model?: string;
}

export interface MessageRecord extends Origin {
  parts: Content[];
}

/** Filled in as the records go by. */
export interface ConversationInfo {
  id?: string;
  title?: string;
  created_at?: string;
  project?: string;
}

export interface Reader {
  about: ConversationInfo;
  /** Undefined for a record with no message. It throws for one that should have one and cannot be read. */
  take(record: unknown): MessageRecord | undefined;
  /** Completes `about`, and gives whatever had to wait for the last record. */
  end?(): MessageRecord[];
}

interface AnyFormat {
  tool: ToolId;
  recognises(record: unknown): boolean;
}

/** A file is one conversation. */
export interface SessionFormat extends AnyFormat {
  openSession(file: SourceFile): Reader | Promise<Reader>;
}

/** Records that an edit or a retry replaced. Among a chat's records, it stands after the one that it follows. */
export class SideBranch {
  readonly records: unknown[];

  constructor(records: unknown[]) {
    this.records = records;
  }
}

export interface Chat extends Reader {
  records: unknown[];
  /** How many messages were left out, as they follow none of those in `records`. */
  replaced?: number;
}

/** Each record of a file is a conversation. */
export interface ChatFormat extends AnyFormat {
  openChat(record: unknown, file: SourceFile): Chat;
}

export type Format = SessionFormat | ChatFormat;
