import { statSync } from 'node:fs';
import { realpath, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import type { ExportFormat } from '../../../shared/transfer.ts';
import { ensureTranscript } from '../../conversation/fork/transcript.ts';
import type { Stores } from '../../conversation/stores.ts';
import { inBatches, writeAtomically, type Content } from '../../disk/atomic-write.ts';
import { isFolder, isWithin } from '../../disk/folders.ts';
import { ignoreMissing } from '../../disk/fs-errors.ts';
import { Masker, type Secret } from '../../workspace/secrets/masker.ts';
import { maskedSection } from './masked-sections.ts';
import { sectionsOf } from './sections.ts';
import { secretsInThread } from '../../conversation/thread-secrets.ts';

type Sources = Stores<'threads' | 'blobs'> & { secrets: Secret[] };

/** Hands the export to `write`, as a stream that can be read until that resolves. */
export async function exportThread(
  stores: Sources,
  id: string,
  format: ExportFormat,
  write: (content: Exclude<Content, string | Uint8Array>) => Promise<void>,
): Promise<void> {
  await stores.threads.read(id, async (reader) => {
    const { thread } = reader;
    if (thread.read_only) throw new ClewError('unavailable', thread.read_only);
    if (format === 'zip') {
      if (thread.forked_from !== null) await ensureTranscript(stores, id);
      return write((await import('./thread-zip.ts')).toZip(stores, id));
    }
    const masker = Masker.of([...stores.secrets, ...secretsInThread(reader, stores.blobs)]);
    const sections = sectionsOf(reader, stores.blobs).map((section) => maskedSection(section, masker));
    const masked = { ...thread, title: masker.maskCut(thread.title) };
    if (format === 'md')
      return write(inBatches((await import('./markdown.ts')).toMarkdown(masked, sections)));
    return write((await import('./html.ts')).toHtml(masked, sections, stores.blobs));
  });
}

/** A file that is there already is replaced only by a whole export. */
export async function exportToFile(
  stores: Sources,
  id: string,
  format: ExportFormat,
  path: string,
): Promise<void> {
  if (isFolder(path)) throw new ClewError('invalid', `${path} is a folder. Give the name of a file.`);
  if (!isFolder(dirname(path))) throw new ClewError('not_found', `There is no folder ${dirname(path)}.`);
  // A pipe or a device is written to, never replaced.
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
    return exportThread(stores, id, format, (content) => writeFile(path, content));

  const target = (await realpath(path).catch(ignoreMissing)) ?? path;
  if (isWithin(await realpath(stores.threads.folder), await realpath(dirname(target))))
    throw new ClewError('invalid', `${path} is among Clew's own files. Choose another folder.`);
  await exportThread(stores, id, format, (content) => writeAtomically(target, content));
}
