// An archive as a list of its files. Nothing is unpacked, so an archive inside it is one line of the list.
import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { Parser, type ReadEntry } from 'tar';
import { getFileNameLowLevel, openPromise } from 'yauzl';
import { countOf } from '../../../../shared/text.ts';
import { REPLACEMENT } from '../../../disk/text.ts';
import type { Reading } from './reading.ts';

const MOST_LISTED = 100_000;
/** The extra field that repeats a name in UTF-8. */
const UNICODE_NAME = 0x7075;

export interface Entry {
  name: string;
  size: number;
  note?: string;
  /** The archive does not say in which encoding the name is. */
  isGuessed?: boolean;
}

/** The first entries, and one more if there are more. */
export async function zipEntries(path: string): Promise<Entry[]> {
  // Left to decode names, yauzl would refuse the whole zip for one odd name.
  const zip = await openPromise(path, { decodeStrings: false });
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) {
    const { generalPurposeBitFlag, fileNameRaw, extraFields, uncompressedSize: size } = entry;
    // macOS writes names in UTF-8 and does not say so.
    const name = isUtf8(fileNameRaw)
      ? fileNameRaw.toString()
      : getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
    const isGuessed = !isUtf8(fileNameRaw) && !extraFields.some(({ id }) => id === UNICODE_NAME);
    const note = entry.isEncrypted() ? 'encrypted' : undefined;
    if (entries.push({ name, size, note, isGuessed }) > MOST_LISTED) break;
  }
  return entries;
}

/** Of a tar file, compressed or not. */
export async function tarEntries(path: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  const onReadEntry = (entry: ReadEntry) => {
    const { path: name, size, linkpath } = entry;
    if (entries.length <= MOST_LISTED)
      entries.push({
        name,
        size,
        note: linkpath && `a link to ${linkpath}`,
        isGuessed: name.includes(REPLACEMENT),
      });
    entry.resume();
  };
  await pipeline(createReadStream(path), new Parser({ strict: true, onReadEntry }));
  return entries;
}

function lineOf({ name, size, note }: Entry): string {
  const shown = /\p{Cc}/u.test(name) ? JSON.stringify(name) : name;
  return name.endsWith('/')
    ? shown
    : `${shown} (${[countOf(size, 'byte'), note].filter(Boolean).join(', ')})`;
}

export function listing(entries: Entry[]): Reading {
  if (entries.length === 0) return { problem: 'it is an archive with no files' };
  const left_out = ['the contents of its files, which are only listed'];
  if (entries.some(({ isGuessed }) => isGuessed))
    left_out.push('the true spelling of names that are not in UTF-8');
  if (entries.length > MOST_LISTED) left_out.push(`all but the first ${countOf(MOST_LISTED, 'name')}`);
  return { text: `${entries.slice(0, MOST_LISTED).map(lineOf).join('\n')}\n`, left_out };
}
