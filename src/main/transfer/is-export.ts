// Whether a dropped path is to be imported or attached.
import { isFolder, listFolder } from '../disk/folders.ts';
import { recognise } from './formats/recognise.ts';
import { mayHoldHistory } from './source/file-names.ts';
import { recordsOf } from './source/records.ts';
import { beginsWith, DiskFiles, type SourceFile } from './source/source-file.ts';
import { openZip, ZIP_MAGIC } from './source/zip.ts';

const CONVERSATIONS = /^conversations.*\.(json|zip)$/i;

async function isHistory(file: SourceFile): Promise<boolean> {
  const records = recordsOf(file.read());
  try {
    return (await recognise(records)).format !== undefined;
  } finally {
    await records.return();
  }
}

/** A project may well hold histories as test data, so a folder or a zip counts only if it is laid out as an export. */
async function holdsExport(files: SourceFile[]): Promise<boolean> {
  const logs = files.filter(({ name }) => name.endsWith('.jsonl'));
  const isThread = files.every((file) => file === logs[0] || /^[\da-f]{64}$|\.parent\.md$/.test(file.name));
  for (const file of isThread ? logs : files.filter(({ name }) => CONVERSATIONS.test(name)))
    if (file.name.endsWith('.zip') || (await isHistory(file))) return true;
  return false;
}

export async function isExport(path: string): Promise<boolean> {
  const disk = new DiskFiles();
  try {
    if (isFolder(path)) {
      const names = listFolder(path).filter((name) => CONVERSATIONS.test(name));
      return await holdsExport(names.flatMap((name) => disk.at(`${path}/${name}`) ?? []));
    }
    const file = disk.at(path);
    if (!file || !mayHoldHistory(file.name)) return false;
    if (!(await beginsWith(file, ZIP_MAGIC))) return await isHistory(file);
    using zip = await openZip(path, path);
    return await holdsExport(zip.files);
  } catch {
    // An unreadable path is treated as an attachment, and attaching reports the error.
    return false;
  }
}
