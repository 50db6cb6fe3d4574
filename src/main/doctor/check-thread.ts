// One thread, read from its log alone.
import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { blobsOfEvent } from '../../shared/log/event-types.ts';
import { countOf } from '../../shared/text.ts';
import { ensureTranscript } from '../conversation/fork/transcript.ts';
import type { Recovery, Stores } from '../conversation/stores.ts';
import { blobsOfTranscript } from '../conversation/thread-blobs.ts';
import { recoverIfCrashed } from '../conversation/turn/recover.ts';
import { readLines } from '../disk/lines.ts';
import { parseEvent } from '../store/threads/log-index.ts';
import { whyReadOnly } from '../store/threads/summary.ts';
import type { Findings } from './findings.ts';

/** Hidden events count too, since an undo shows them again. */
async function blobsOfLog(path: string): Promise<string[]> {
  await using log = await open(path, 'r');
  return readLines(log.fd, 0, (await log.stat()).size)
    .flatMap(({ bytes }) => {
      const event = bytes.includes('"hash"') ? parseEvent(bytes) : undefined;
      return event ? blobsOfEvent(event) : [];
    })
    .toArray();
}

export async function checkLog(stores: Stores<Recovery>, id: string, { repaired, problems }: Findings) {
  const { threads } = stores;
  const files = threads.files(id);
  const { summary, rebuilt } = await threads.reindex(id);
  const refusal = whyReadOnly(summary);
  if (refusal) return void problems.push({ path: files.log, message: refusal.message });
  if (rebuilt && (await threads.reindex(id)).rebuilt)
    problems.push({ path: files.log, message: 'Its sidecars are wrong, and the disk refuses new ones.' });
  else if (rebuilt) repaired.push({ path: files.log, message: 'Its sidecars were wrong, and are rebuilt.' });
  if (summary.damaged_lines > 0) {
    const message = `${countOf(summary.damaged_lines, 'line')} cannot be read. The rest of the thread opens.`;
    problems.push({ path: files.log, message });
  }
  if (await recoverIfCrashed(stores, id))
    repaired.push({ path: files.log, message: 'A turn that a crash cut short is recovered.' });
}

/** The files that the log refers to. */
export async function checkReferences(
  stores: Stores<'threads' | 'blobs'>,
  id: string,
  { repaired, problems }: Findings,
) {
  const { threads, blobs } = stores;
  const files = threads.files(id);
  const { forked_from, read_only } = await threads.read(id, ({ thread }) => thread);
  if (read_only) return;
  if (forked_from !== null && !existsSync(files.parent)) {
    await ensureTranscript(stores, id);
    if (existsSync(files.parent)) repaired.push({ path: files.parent, message: 'Written from the parent.' });
    else problems.push({ path: files.parent, message: 'It is missing, and so is the parent thread.' });
  }
  for (const hash of new Set([...(await blobsOfLog(files.log)), ...blobsOfTranscript(files.parent)])) {
    if (!existsSync(blobs.path(hash)))
      problems.push({ path: blobs.path(hash), message: `It is missing, and thread ${id} uses it.` });
  }
}
