// The secrets that an export of a thread must mask.
import { basename } from 'node:path';
import type { Stores } from './stores.ts';
import { readWhole } from '../store/blobs/stored-text.ts';
import type { ThreadReader } from '../store/threads/thread-reader.ts';
import type { BlobStore } from '../store/blobs/blob-store.ts';
import { isSecretFile } from '../workspace/policy/secret-files.ts';
import type { Secret } from '../workspace/secrets/masker.ts';
import { secretsInFile } from '../workspace/secrets/secret-values.ts';
import { folderOf } from '../store/threads/summary.ts';

/** Those known now: Clew's own, the environment's, and those in the thread's folder. */
export async function currentSecrets(stores: Stores<'threads' | 'secrets'>, id: string): Promise<Secret[]> {
  const folder = await stores.threads.read(id, ({ summary }) => folderOf(summary));
  return stores.secrets.list(folder === null ? [] : [folder]);
}

/** Those of the secret files that were read, written or attached, which may since have changed or gone. */
export function* secretsInThread(thread: ThreadReader, blobs: BlobStore): Generator<Secret> {
  for (const entry of thread.after(0, ['user', 'tool'])) {
    if (entry.type !== 'message' || (entry.role !== 'user' && entry.role !== 'tool')) continue;
    for (const file of entry.attachments ?? []) {
      if (file.kind === 'file' && file.text && isSecretFile(file.name))
        yield* secretsInFile(file.name, readWhole(blobs, { text: '', full: file.text }));
    }
    if (entry.role !== 'tool') continue;
    const path = entry.file?.path ?? entry.target.replace(/:\d+$/, '');
    if (!isSecretFile(path)) continue;
    const text = readWhole(blobs, entry.diff ?? entry).replace(/^(\d+\t|[-+ ](?!---))/gm, '');
    yield* secretsInFile(basename(path), text);
  }
}
