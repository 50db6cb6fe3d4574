import { z } from 'zod';
import { BlobHash } from '../ids.ts';
import { Attachment, FileAttachment } from '../log/content.ts';
import { returns } from './call.ts';
import { OfThread } from './thread-calls.ts';

export interface AttachProgress {
  token: string;
  percent: number;
}

export interface AttachmentWarning {
  hash: string;
  message: string;
}

/** A part of a message to an agent. An image has a width and a height. */
export type Piece =
  | { type: 'text'; text: string }
  | { type: 'file'; name: string; hash: string; media_type: string; width?: number; height?: number };

export interface AttachmentPreview {
  pieces: Piece[];
  /** The start of a text that is not sent, and that the model can read with a tool. */
  excerpt?: string;
  warnings: string[];
}

const Recipient = z.object({ agent: z.string(), model: z.string().nullable() });
export type Recipient = z.infer<typeof Recipient>;

const Message = Recipient.extend({ attachments: z.array(Attachment) });
const StoredFile = z.object({ hash: BlobHash, name: z.string() });

export const attachmentCalls = {
  /** `token` names the work, for `attach.progress` and `attachments.cancel`. */
  'attachments.addPath': returns<Attachment>()(z.object({ token: z.string(), path: z.string().min(1) })),
  'attachments.addBytes': returns<Attachment>()(
    z.object({ name: z.string(), bytes: z.instanceof(Uint8Array) }),
  ),
  /** Shows the system's file dialog. */
  'attachments.choose': returns<string[]>()(z.object({ from: z.string().nullable() })),
  'attachments.cancel': returns()(z.object({ token: z.string() })),
  /** What the model cannot take as it is. */
  'attachments.check': returns<AttachmentWarning[]>()(Message),
  /** What the agent gets of one of the message's files. */
  'attachments.preview': returns<AttachmentPreview>()(Message.extend({ file: FileAttachment })),
  'attachments.reread': returns<FileAttachment>()(z.object({ file: FileAttachment, encoding: z.string() })),
  /** Asks where to, and writes the original bytes there. Null if the user declines. */
  'attachments.save': returns<string | null>()(StoredFile),
  /** Leaves its content out of the thread's later requests. */
  'attachments.drop': returns()(OfThread.extend(StoredFile.shape)),
  'projects.files': returns<string[]>()(z.object({ project: z.string(), query: z.string().max(300) })),
};

export type AttachmentPush = { type: 'attach.progress' } & AttachProgress;
