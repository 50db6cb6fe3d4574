// What messages carry besides their own text.
import { z } from 'zod';
import { BlobHash } from '../ids.ts';
import { Styles } from './styles.ts';

export const BlobRef = z.object({ hash: BlobHash, size: z.int().nonnegative() });
export type BlobRef = z.infer<typeof BlobRef>;

/** Text of any size. With `full`, `text` is only a preview of that blob. */
export const StoredText = z.object({ text: z.string(), full: BlobRef.optional() });
export type StoredText = z.infer<typeof StoredText>;

/** What a command's result has besides its text. */
export const CommandExtras = z.object({
  /** Of `text`. */
  styles: Styles.optional(),
  /** Those of `full`, as JSON. */
  full_styles: BlobRef.optional(),
  /** The background program as which the command, or something that it started, went on. */
  program: z.string().optional(),
});
export type StoredOutput = StoredText & z.infer<typeof CommandExtras>;

/** An upright copy of an image, small enough for every provider. */
export const ModelImage = BlobRef.extend({
  media_type: z.enum(['image/png', 'image/jpeg', 'image/webp']),
  width: z.int().positive(),
  height: z.int().positive(),
});
export type ModelImage = z.infer<typeof ModelImage>;

/** The original bytes, and the forms of them that a model can take, made once when attached. */
export const FileAttachment = BlobRef.extend({
  kind: z.literal('file'),
  name: z.string(),
  media_type: z.string(),
  image: ModelImage.optional(),
  /** The file's text, as UTF-8. */
  text: BlobRef.optional(),
  /** The tiles or pages of an image, which go in its place, or the pictures that go with a document's text. */
  pictures: z.array(ModelImage.extend({ label: z.string() })).optional(),
  /** That of a text file which does not say its own. Unless guessed, the user chose it. */
  encoding: z.object({ name: z.string(), guessed: z.boolean() }).optional(),
  pages: z.int().nonnegative().optional(),
  /** What the file holds and none of these forms does. */
  left_out: z.array(z.string()).optional(),
  /** Why a model cannot be given the content, such as a password. */
  problem: z.string().optional(),
});
export type FileAttachment = z.infer<typeof FileAttachment>;

export const FolderAttachment = z.object({ kind: z.literal('folder'), name: z.string(), path: z.string() });

export const Attachment = z.discriminatedUnion('kind', [FileAttachment, FolderAttachment]);
export type Attachment = z.infer<typeof Attachment>;

const Json = z.json();
/** Hides that `Json` is recursive, which would keep zod from compiling the events. */
const OpaqueJson = z.custom<z.infer<typeof Json>>((value) => Json.safeParse(value).success);

/** Opaque values, such as signatures, that only the model that made them is sent again. */
export const ProviderData = z.record(z.string(), z.record(z.string(), OpaqueJson));
export type ProviderData = z.infer<typeof ProviderData>;

export const Reasoning = z.object({ text: z.string(), provider_data: ProviderData.optional() });
export type Reasoning = z.infer<typeof Reasoning>;

export const ToolCall = z.object({
  id: z.string(),
  name: z.string(),
  /** One line that says what the call acts on: a path, a pattern, a command. */
  target: z.string(),
  /** With `full_input`, only a preview of the JSON in that blob. */
  input: z.unknown(),
  full_input: BlobRef.optional(),
  provider_data: ProviderData.optional(),
});
export type ToolCall = z.infer<typeof ToolCall>;

/** A place in a reply, for the next of its reasoning blocks or calls, or for the next stretch of its text. */
export const ReplyBlock = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['reasoning', 'call']) }),
  z.object({
    type: z.literal('text'),
    length: z.int().nonnegative(),
    provider_data: ProviderData.optional(),
  }),
]);
export type ReplyBlock = z.infer<typeof ReplyBlock>;

/** `unknown`: Clew went down before the result was saved, so the call may have run in part. */
export const ToolStatus = z.enum(['ok', 'error', 'denied', 'stopped', 'unknown']);
export type ToolStatus = z.infer<typeof ToolStatus>;

/** Something that takes room in a request. */
export const ContextPart = z.object({
  kind: z.enum(['instructions', 'skills', 'tools', 'conversation']),
  name: z.string(),
  /** An estimate. */
  tokens: z.int(),
});
export type ContextPart = z.infer<typeof ContextPart>;

export const Usage = z.object({
  /** All the request held, cached or not. */
  input_tokens: z.number(),
  cached_tokens: z.number(),
  output_tokens: z.number(),
  /** Null where the model's price is not known. */
  cost_usd: z.number().nullable(),
  context_window: z.number(),
  /** How full the context is, where the counts above are those of several requests. */
  context_tokens: z.number().optional(),
  /** What an external agent says that its whole conversation has cost. */
  conversation_usd: z.number().optional(),
});
export type Usage = z.infer<typeof Usage>;

/** What a call has shown the model of a file. With neither `lines` nor `edited_from`, the model wrote all of it. */
export const FileVersion = z.object({
  /** As the workspace names it. */
  path: z.string(),
  /** The SHA-256 of its bytes after the call. No blob is kept under it. */
  hash: z.string(),
  /** The lines that were read, from 1. */
  lines: z.object({ first: z.int(), last: z.int(), total: z.int() }).optional(),
  /** The hash before an edit. */
  edited_from: z.string().optional(),
});
export type FileVersion = z.infer<typeof FileVersion>;

export const LineCounts = z.object({ added: z.int(), deleted: z.int() });
export type LineCounts = z.infer<typeof LineCounts>;

export const FileChange = z.object({
  /** From the worktree's root, with forward slashes. */
  path: z.string(),
  change: z.enum(['added', 'modified', 'deleted']),
  added: z.int(),
  deleted: z.int(),
  binary: z.boolean(),
});
export type FileChange = z.infer<typeof FileChange>;
