// Every hash that appears in a log, a fork's transcript or a draft. It reads the files themselves, never the cache.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { failedWith, messageOf } from '../../shared/errors.ts';
import type { Stores } from '../conversation/stores.ts';
import { fileMark } from '../disk/file-mark.ts';
import { TimeSlice } from '../disk/time-slice.ts';
import { listFolder } from '../disk/folders.ts';
import { isMissing } from '../disk/fs-errors.ts';
import { readJson } from '../disk/json-file.ts';
import { hashesIn, MAY_USE_BLOBS } from '../store/blobs/references.ts';
import { DraftFile } from '../store/drafts/draft-store.ts';
import { idOf } from '../store/threads/files.ts';
import { whyReadOnly } from '../store/threads/summary.ts';

const ANY_HASH = /([0-9a-f]{64})/g;
/** A reference can move from a file not yet read to one already read, so what changed is read again. */
const MOST_PASSES = 4;

/** Its message names the file. While one cannot be read, no blob is proved unused. */
export class Unreadable extends Error {}

async function checkReadable(
  { threads, drafts }: Stores<'threads' | 'drafts'>,
  folder: string,
  name: string,
): Promise<void> {
  if (folder === drafts.folder && name.endsWith('.json')) readJson(join(folder, name), DraftFile);
  const id = folder === threads.folder ? idOf(name) : undefined;
  if (id === undefined) return;
  const { reason } = await threads.peek(id, ({ summary }) => ({
    reason: whyReadOnly(summary)?.message ?? (summary.damaged_lines > 0 ? 'It has a damaged line.' : null),
  }));
  if (reason) throw new Error(reason);
}

/** Crosses off `unused` every hash that is in use. A hash merely written in a message counts too, which errs on the safe side. */
export async function crossOffUses(
  stores: Stores<'threads' | 'drafts'>,
  unused: Set<string>,
  signal?: AbortSignal,
): Promise<void> {
  const read = new Map<string, string>();
  const slice = new TimeSlice();
  for (let pass = 0, changed = true; pass < MOST_PASSES && changed; pass++) {
    changed = false;
    for (const folder of [stores.drafts.folder, stores.threads.folder]) {
      for (const name of listFolder(folder).filter((entry) => MAY_USE_BLOBS.test(entry))) {
        if (slice.expired) await slice.yield();
        signal?.throwIfAborted();
        const path = join(folder, name);
        try {
          const state = fileMark(statSync(path));
          if (read.get(path) === state) continue;
          changed = true;
          await checkReadable(stores, folder, name);
          for (const hash of await hashesIn(path, ANY_HASH)) unused.delete(hash);
          read.set(path, state);
        } catch (error) {
          if (!isMissing(error) && !failedWith(error, 'not_found'))
            throw new Unreadable(`${path}: ${messageOf(error)}`);
          changed = true;
        }
      }
    }
  }
}
