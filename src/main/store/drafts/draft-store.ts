// What has been typed and not yet delivered: each thread's draft, its queue and its review's comments.
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { failedWith } from '../../../shared/errors.ts';
import type { Attachment } from '../../../shared/log/content.ts';
import { Draft, QueuedPrompt } from '../../../shared/prompt.ts';
import { ReviewDraft } from '../../../shared/review-draft.ts';
import { removeUnfinished, renameWithRetriesSync, writeForgettable } from '../../disk/atomic-write.ts';
import { notSaved } from '../../disk/fs-errors.ts';
import { readJson, writeJson } from '../../disk/json-file.ts';
import { SerialByKey } from '../../disk/serial.ts';

export const DraftFile = z.object({
  version: z.literal(1),
  draft: Draft,
  queue: z.array(QueuedPrompt),
  review: ReviewDraft.optional(),
});
type DraftFile = z.infer<typeof DraftFile>;

const DAMAGED_SUFFIX = '.damaged';

const emptyFile = (): DraftFile => ({
  version: 1,
  draft: { text: '', attachments: [], options: {} },
  queue: [],
});

/** Its text may still be of use to a person, so it is moved out of the way and not overwritten. */
function setAside(path: string): void {
  try {
    renameWithRetriesSync(path, path + DAMAGED_SUFFIX);
  } catch (error) {
    throw notSaved(path, error);
  }
}

interface DraftEvents {
  /** A draft or a queued message was saved with these. */
  attached: [attachments: Attachment[]];
}

export class DraftStore extends EventEmitter<DraftEvents> {
  readonly folder: string;
  readonly #writes = new SerialByKey();

  constructor(folder: string) {
    super();
    this.folder = folder;
  }

  files(id: string): string[] {
    return [this.#path(id), this.#path(id) + DAMAGED_SUFFIX];
  }

  /** Whether anything typed or attached is waiting to be sent. A file that cannot be read may hold some. */
  hasUnsent(id: string): boolean {
    if (existsSync(this.#path(id) + DAMAGED_SUFFIX)) return true;
    try {
      const { draft, queue, review } = readJson(this.#path(id), DraftFile) ?? emptyFile();
      const typed = (draft.text + (review?.commit_message ?? '')).trim();
      return [typed, draft.attachments, draft.unsent ?? [], queue, review?.comments ?? []].some(
        ({ length }) => length > 0,
      );
    } catch {
      return true;
    }
  }

  draft(id: string): Promise<Draft> {
    return this.#writes.run(this.#path(id), () => this.#read(id).draft);
  }

  async saveDraft(id: string, draft: Draft): Promise<void> {
    await this.#change(id, (file) => (file.draft = draft));
    this.emit(
      'attached',
      [draft, ...(draft.unsent ?? [])].flatMap(({ attachments }) => attachments),
    );
  }

  review(id: string): Promise<ReviewDraft | undefined> {
    return this.#writes.run(this.#path(id), () => this.#read(id).review);
  }

  saveReview(id: string, review: ReviewDraft): Promise<void> {
    return this.#change(id, (file) => (file.review = review));
  }

  queue(id: string): QueuedPrompt[] {
    return this.#read(id).queue;
  }

  async enqueue(id: string, prompt: QueuedPrompt): Promise<void> {
    await this.#change(id, ({ queue }) => queue.push(prompt));
    this.emit('attached', prompt.attachments);
  }

  dequeue(id: string, promptIds: string[]): Promise<void> {
    return this.#change(
      id,
      (file) => (file.queue = file.queue.filter((prompt) => !promptIds.includes(prompt.id))),
    );
  }

  remove(id: string): Promise<void> {
    const path = this.#path(id);
    return this.#writes.run(path, () => rm(path, { force: true })).then(() => this.removeCopies(id));
  }

  /** Removes what crashes and damage left of the thread's earlier drafts. */
  removeCopies(id: string): Promise<void> {
    const path = this.#path(id);
    return this.#writes.run(path, async () => {
      await Promise.all([removeUnfinished(path), rm(path + DAMAGED_SUFFIX, { force: true })]);
    });
  }

  idle(): Promise<void> {
    return this.#writes.idle();
  }

  #path(id: string): string {
    return join(this.folder, `${id}.json`);
  }

  #change(id: string, change: (file: DraftFile) => void): Promise<void> {
    return this.#writes.run(this.#path(id), () => {
      const file = this.#readToChange(id);
      change(file);
      return writeJson(this.#path(id), file, writeForgettable);
    });
  }

  /** A damaged draft on a read-only disk must not keep its thread from opening. */
  #read(id: string): DraftFile {
    try {
      return this.#readToChange(id);
    } catch (error) {
      if (failedWith(error, 'not_saved')) return emptyFile();
      throw error;
    }
  }

  #readToChange(id: string): DraftFile {
    const path = this.#path(id);
    try {
      return readJson(path, DraftFile) ?? emptyFile();
    } catch (error) {
      if (!failedWith(error, 'damaged')) throw error;
      setAside(path);
      return emptyFile();
    }
  }
}
