// Checks all that a home holds. It rebuilds what is derived, and deletes nothing that is not.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { BlobHash } from '../../shared/ids.ts';
import type { Recovery, Stores } from '../conversation/stores.ts';
import { settleRestores } from '../conversation/restore-lock.ts';
import { listFolder } from '../disk/folders.ts';
import { readJson } from '../disk/json-file.ts';
import { DraftFile } from '../store/drafts/draft-store.ts';
import { checkCache } from './check-cache.ts';
import { checkLog, checkReferences } from './check-thread.ts';
import { Findings } from './findings.ts';

async function checkThreads(stores: Stores<Recovery | 'blobs'>, findings: Findings): Promise<void> {
  const { threads } = stores;
  const ids = threads.ids();
  findings.checked.threads = ids.length;
  // All logs come first, as writing a fork's transcript trusts the sidecars of its parent.
  for (const check of [checkLog, checkReferences])
    for (const id of ids) {
      await findings.examine(threads.files(id).log, () =>
        check(stores, id, findings).catch((error: unknown) => {
          // Another process may delete a thread meanwhile.
          if (threads.exists(id)) throw error;
        }),
      );
    }
}

async function checkBlobs({ blobs }: Stores<'blobs'>, findings: Findings): Promise<void> {
  for (const hash of listFolder(blobs.folder).filter((name) => BlobHash.safeParse(name).success)) {
    findings.checked.blobs++;
    await findings.examine(blobs.path(hash), async () => {
      const chunks: AsyncIterable<Buffer> | undefined = blobs.stream(hash);
      if (!chunks) return;
      const digest = createHash('sha256');
      for await (const chunk of chunks) digest.update(chunk);
      if (digest.digest('hex') !== hash) throw new Error('Its content does not match its hash.');
    });
  }
}

async function checkDrafts({ drafts, blobs }: Stores<'blobs' | 'drafts'>, findings: Findings): Promise<void> {
  for (const name of listFolder(drafts.folder).filter((entry) => entry.endsWith('.json'))) {
    const path = join(drafts.folder, name);
    await findings.examine(path, () => {
      const file = readJson(path, DraftFile);
      const attached = file
        ? [file.draft, ...(file.draft.unsent ?? []), ...file.queue].flatMap(({ attachments }) => attachments)
        : [];
      const lost = attached.find((each) => each.kind === 'file' && !blobs.readPart(each.hash, 0, 0));
      if (lost) throw new Error(`Its attachment ${lost.name} is missing.`);
    });
  }
}

async function checkCheckpoints(
  stores: Stores<'threads' | 'checkpoints' | 'locksFolder'>,
  findings: Findings,
): Promise<void> {
  for (const { path, problem } of await stores.checkpoints.verify()) {
    findings.checked.checkpoint_stores++;
    if (problem) findings.problems.push({ path, message: problem });
  }
  // `verify` has named any store whose record of a rewind cannot be read.
  for (const { root } of await stores.checkpoints.pendingRestores().catch(() => [])) {
    await findings.examine(root, async () => {
      await settleRestores(stores, root);
      if ((await stores.checkpoints.pendingRestores(root)).length === 0)
        findings.repaired.push({ path: root, message: 'A rewind that a crash cut short is settled.' });
    });
  }
}

export async function examineHome(
  stores: Stores<'threads' | 'blobs' | 'sessions' | 'drafts' | 'picker' | 'checkpoints' | 'locksFolder'>,
  cacheFile: string,
): Promise<Findings> {
  const findings = new Findings();
  const { threads, blobs, drafts } = stores;
  await findings.examine(cacheFile, () => checkCache(cacheFile, findings));
  await findings.examine(threads.folder, () => checkThreads(stores, findings));
  await findings.examine(blobs.folder, () => checkBlobs(stores, findings));
  await findings.examine(drafts.folder, () => checkDrafts(stores, findings));
  await checkCheckpoints(stores, findings);
  await findings.examine(cacheFile, () => stores.picker.reconcile());
  return findings;
}
