// What a thread did in a project: a file of records for each attempt and each rewind, named by its place in the log.
import { rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { CommitId } from '../../../../shared/ids.ts';
import { parseJson } from '../../../../shared/parse.ts';
import { appendLines, toLine } from '../../../disk/append-log.ts';
import { writeAtomically } from '../../../disk/atomic-write.ts';
import { listFolder, makeFolder, syncFolder } from '../../../disk/folders.ts';
import { linesOf } from '../../../disk/lines.ts';
import { sha256 } from '../../../disk/sha256.ts';
import { Change } from '../snapshots/changes.ts';
import { byPath } from '../snapshots/manifest.ts';
import { keyOf, type CheckpointStore } from '../snapshots/store.ts';

// Times are milliseconds on the clock that file times follow, whatever Clew's own says.
const Period = z.object({ began: z.number(), ended: z.number() });

/** From one snapshot to the next, while a command or an external agent of the thread was at work. */
const Span = Period.extend({
  type: z.literal('span'),
  from: CommitId,
  to: CommitId,
  /** The command that Clew ran throughout. With none, changes are judged by `times`. */
  step: z.string().nullable(),
  /** When each file, folder and nested repository last changed. */
  times: byPath(z.number()).optional(),
  /** Another thread's command ran too. */
  shared: z.boolean(),
  /** Paths that a file tool was writing, which are that tool's. */
  except: z.array(z.string()),
  /** Files that changed after the command had ended, and before its snapshot was taken. */
  late: z.array(z.string()).optional(),
});

/** When a step ran that Clew could not snapshot around: an external agent's, or one cut short by a crash. */
const Timing = Period.extend({
  type: z.literal('timing'),
  step: z.string(),
  command: z.boolean(),
  paths: z.array(z.string()),
  /** Its span went on until the crash was noticed, which may be days. */
  crashed: z.boolean().optional(),
});

const LedgerRecord = z.discriminatedUnion('type', [
  z.object({ type: z.literal('checkpoint'), at: z.number(), snapshot: CommitId }),
  /** A point that the thread can go back to. A file tool takes no snapshot. */
  z.object({ type: z.literal('step'), id: z.string(), snapshot: CommitId.nullable() }),
  z.object({
    type: z.literal('edit'),
    step: z.string(),
    changes: z.array(Change),
    new_folders: z.array(z.string()),
    certain: z.boolean(),
  }),
  Span,
  Timing,
  /** Its steps are in the restore's own record, which exists only if it was committed. */
  z.object({ type: z.literal('restore'), undo_point: CommitId }),
]);
export type LedgerRecord = z.infer<typeof LedgerRecord>;
export type NewRecord = z.input<typeof LedgerRecord>;
export type Span = z.infer<typeof Span>;
export type Timing = z.infer<typeof Timing>;

/** One file of a ledger. `seq` is that of the prompt, the retry or the rewind. A restore has no prompt, so 0. */
export const Page = z.object({ seq: z.int(), prompt_seq: z.int() });
export type Page = z.infer<typeof Page>;

export const isAttempt = ({ prompt_seq }: Page): boolean => prompt_seq > 0;

export class Ledger {
  /** Exists for as long as the thread has anything in the store. */
  readonly folder: string;
  readonly key: string;

  constructor(store: CheckpointStore, key: string) {
    this.key = key;
    this.folder = store.path('threads', key);
  }

  static of(store: CheckpointStore, thread: string): Ledger {
    return new Ledger(store, keyOf(thread));
  }

  static all(store: CheckpointStore): Ledger[] {
    return listFolder(store.path('threads')).map((key) => new Ledger(store, key));
  }

  /** Oldest first. */
  pages(): Page[] {
    return listFolder(this.folder)
      .flatMap((name) => {
        const [, seq, prompt] = /^(\d+)-(\d+)\.jsonl$/.exec(name) ?? [];
        return seq === undefined ? [] : { seq: Number(seq), prompt_seq: Number(prompt) };
      })
      .sort((a, b) => a.seq - b.seq || a.prompt_seq - b.prompt_seq);
  }

  /** A line torn by a crash is skipped. What it described then counts as someone else's, and is kept. */
  read(page: Page): LedgerRecord[] {
    return linesOf(this.#path(page))
      .flatMap((line) => [parseJson(LedgerRecord, line)].filter((record) => !!record))
      .toArray();
  }

  /** Changes with any record, and when a restore is committed. */
  stamp(): string {
    const names = listFolder(this.folder).filter((name) => /\.jsonl?$/.test(name));
    const sizes = names.map((name) => statSync(join(this.folder, name), { throwIfNoEntry: false })?.size);
    return sha256(JSON.stringify([names, sizes]));
  }

  /** The undo point with which the page begins, or '' if it is not a rewind's. */
  undoPointOf(page: Page): string {
    const [first] = isAttempt(page) ? [] : this.read(page);
    return first?.type === 'restore' ? first.undo_point : '';
  }

  lastSpan(page: Page): Span | undefined {
    for (const line of linesOf(this.#path(page)).toArray().reverse()) {
      const span = parseJson(Span, line);
      if (span) return span;
    }
    return undefined;
  }

  /** Adds to a page, making it if need be. */
  async start(page: Page, record: NewRecord): Promise<void> {
    makeFolder(this.folder);
    await appendLines(this.#path(page), [record], { create: true, sync: true });
    const threads = dirname(this.folder);
    await Promise.all([this.folder, threads, dirname(threads)].map(syncFolder));
  }

  async append(page: Page, records: NewRecord[]): Promise<void> {
    if (records.length > 0) await appendLines(this.#path(page), records, { sync: true });
  }

  replace(page: Page, records: NewRecord[]): Promise<void> {
    return writeAtomically(this.#path(page), records.map(toLine).join(''));
  }

  /** They are gone for good before their objects are, so no page outlives what it names. */
  async remove(pages: Page[]): Promise<void> {
    for (const page of pages) rmSync(this.#path(page), { force: true });
    await syncFolder(this.folder);
  }

  #path({ seq, prompt_seq }: Page): string {
    return join(this.folder, `${seq}-${prompt_seq}.jsonl`);
  }
}

export const blobsOf = (changes: Change[]): string[] =>
  changes.flatMap(({ from, to }) => [from?.id ?? [], to?.id ?? []].flat());

/** The snapshot that the record is a point to return to, if it is one. */
export const pointOf = (record: LedgerRecord): string | undefined =>
  record.type === 'restore'
    ? record.undo_point
    : 'snapshot' in record
      ? (record.snapshot ?? undefined)
      : undefined;

/** The objects that the store must keep for the record. */
export function objectsOf(record: LedgerRecord): string[] {
  if (record.type === 'span') return [record.from, record.to];
  return record.type === 'edit' ? blobsOf(record.changes) : [pointOf(record) ?? []].flat();
}
