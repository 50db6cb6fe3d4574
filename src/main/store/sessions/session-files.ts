// The two files of a session: its record, and the log of what was streamed in it.
import { closeSync, fstatSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../../shared/parse.ts';
import { unlessMissing } from '../../disk/fs-errors.ts';
import { readDerivedJson, writeJson } from '../../disk/json-file.ts';
import { readLines } from '../../disk/lines.ts';

export const ApprovalRecord = z.object({
  /** Of the question, if one was shown. */
  id: z.string().optional(),
  at: z.string(),
  /** The message whose call it answers. */
  after_seq: z.int(),
  tool: z.string(),
  kind: z.string(),
  /** The command, or the file's path. */
  target: z.string(),
  /** Of the target, where a secret in that has been masked. */
  digest: z.string().optional(),
  project: z.string().nullable(),
  /** `mode`: the user changed the mode, under which it was decided again. */
  choice: z.enum(['once', 'thread', 'always', 'trust', 'mode', 'deny']),
});
export type ApprovalRecord = z.infer<typeof ApprovalRecord>;

export const SessionRecord = z.object({
  version: z.literal(1),
  id: z.string(),
  thread_id: z.string(),
  agent: z.string(),
  started_at: z.string(),
  ended_at: z.string().nullable(),
  end_reason: z.enum(['quit', 'idle', 'crash', 'replaced']).nullable(),
  approvals: z.array(ApprovalRecord),
  /** The files it changed. */
  artifacts: z.array(z.string()),
});
export type SessionRecord = z.infer<typeof SessionRecord>;

/** `after_seq` is the thread's latest message at the time, which ties a stream to its place. */
const Stamp = z.object({ at: z.string(), after_seq: z.int() });

export const SessionEvent = z.discriminatedUnion('type', [
  Stamp.extend({ type: z.enum(['text', 'reasoning']), delta: z.string() }),
  // Format 1 ran one call at a time, and did not name it.
  Stamp.extend({ type: z.literal('output'), call_id: z.string().optional(), delta: z.string() }),
  Stamp.extend({ type: z.literal('tool'), call_id: z.string(), name: z.string(), target: z.string() }),
  Stamp.extend({ type: z.literal('asking'), call_id: z.string(), id: z.string() }),
  Stamp.extend({ type: z.literal('saved'), seq: z.number(), event: z.string() }),
]);
export type SessionEvent = z.infer<typeof SessionEvent>;

export function sessionFiles(folder: string) {
  return {
    folder,
    record: join(folder, 'session.json'),
    events: join(folder, 'events.jsonl'),
    /** Locked for as long as the session's process lives. */
    alive: join(folder, 'alive'),
  };
}
export type SessionFiles = ReturnType<typeof sessionFiles>;

export const readRecord = (files: SessionFiles): SessionRecord | undefined =>
  readDerivedJson(files.record, SessionRecord);

/** Starts from the file, not from memory, so that what an Erase removed stays removed. */
export async function changeRecord(
  files: SessionFiles,
  change: (record: SessionRecord) => void,
): Promise<void> {
  const record = readRecord(files);
  if (!record) return;
  change(record);
  await writeJson(files.record, record);
}

/** Skips lines that do not parse, such as one torn by a crash. */
export function* readEvents(files: SessionFiles): Generator<SessionEvent> {
  const descriptor = unlessMissing(() => openSync(files.events, 'r'));
  if (descriptor === undefined) return;
  try {
    for (const { bytes } of readLines(descriptor, 0, fstatSync(descriptor).size)) {
      const event = parseJson(SessionEvent, bytes.toString());
      if (event) yield event;
    }
  } finally {
    closeSync(descriptor);
  }
}
