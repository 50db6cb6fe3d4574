// Chooses the reader for a file. Each is loaded only when it is needed.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { messageOf } from '../../../../shared/errors.ts';
import { MIB } from '../../../../shared/limits.ts';
import { errnoOf } from '../../../disk/fs-errors.ts';
import { isText } from '../../../disk/text.ts';
import { LOCKED, READ_WHOLE_BYTES, UNPACKED_BYTES, type Job, type Reading } from './reading.ts';

type Reader = (job: Job) => Reading | Promise<Reading>;

/** A file is too large for its reader. The message is the attachment's `problem`. */
class TooLarge extends Error {}

const unpacksPast = (limit: number) => new TooLarge(`it unpacks to more than ${limit / MIB} MiB`);

export const NOTEBOOK = 'application/x-ipynb+json';

const DRAWINGS = /^(xl\/drawings\/drawing|xl\/media\/.|Pictures\/.|Object \d)/;

function whole({ path, size }: Job): Buffer {
  if (size > READ_WHOLE_BYTES) throw new TooLarge(`it is larger than ${READ_WHOLE_BYTES / MIB} MiB`);
  return readFileSync(path);
}

const document = async (job: Job) => (await import('./document.ts')).readDocument(whole(job));
const workbook = async (job: Job, isZipped: boolean) =>
  (await import('./workbook.ts')).readWorkbook(whole(job), { isZipped });

/** The order of a zip's entries can hide from its signature that it is a document, so their names decide. */
async function zipped(job: Job): Promise<Reading> {
  const { listing, zipEntries } = await import('./archive.ts');
  const entries = await zipEntries(job.path);
  const has = (pattern: RegExp) => entries.some(({ name }) => pattern.test(name));
  if (!has(/^(\[Content_Types\]\.xml|mimetype)$/)) return listing(entries);
  if (entries.reduce((sum, { size }) => sum + size, 0) > UNPACKED_BYTES) throw unpacksPast(UNPACKED_BYTES);
  if (!has(/^xl\/workbook\./) && !job.type.includes('opendocument.spreadsheet'))
    return (await document(job)) ?? listing(entries);
  const { text, left_out = [] } = await workbook(job, true);
  return { text, left_out: has(DRAWINGS) ? [...left_out, 'its charts, pictures and drawings'] : left_out };
}

/** The container of Office's older formats, and of any Office file with a password. */
async function compound(job: Job): Promise<Reading> {
  const bytes = whole(job);
  const hasStream = (name: string) => bytes.includes(Buffer.from(`${name}\0`, 'utf16le'));
  if (hasStream('EncryptedPackage')) return LOCKED;
  const isWorkbook = hasStream('Workbook') && !hasStream('WordDocument') && !hasStream('PowerPoint Document');
  if (!isWorkbook) return (await document(job)) ?? {};
  const { text, left_out = [] } = await workbook(job, false);
  return {
    text,
    left_out: [...left_out, 'any charts, pictures, drawings and page headers, and which text is raised'],
  };
}

async function tar({ path }: Job): Promise<Reading> {
  const { listing, tarEntries } = await import('./archive.ts');
  return listing(await tarEntries(path));
}

/** One compressed file, such as a rotated log. */
function gzipped(job: Job): Reading {
  try {
    const bytes = gunzipSync(whole(job), { maxOutputLength: READ_WHOLE_BYTES });
    return isUtf8(bytes) && isText(bytes) ? { text: bytes.toString() } : {};
  } catch (error) {
    throw errnoOf(error) === 'ERR_BUFFER_TOO_LARGE' ? unpacksPast(READ_WHOLE_BYTES) : error;
  }
}

const READERS: [type: RegExp, Reader][] = [
  [
    /^image\/(a?png|jpeg|webp|gif|hei[cf](-sequence)?|avif|bmp|tiff|x-icon)$/,
    async (job) => (await import('./image.ts')).readImage(whole(job), job.type),
  ],
  [/\/pdf$/, async (job) => (await import('./pdf.ts')).readPdf(whole(job))],
  [/[/+]zip$|officedocument|opendocument|macroenabled|(java|package)-archive$/i, zipped],
  [/\/x-cfb$/, compound],
  [/\/rtf$/, async (job) => (await document(job)) ?? {}],
  [/\/x-tar$/, tar],
  [/\/gzip$/, gzipped],
  [/ipynb/, async (job) => (await import('./notebook.ts')).readNotebook(whole(job))],
];

export const readerOf = (type: string): Reader | undefined =>
  READERS.find(([types]) => types.test(type))?.[1];

/** A failure is the reading's `problem`. The reading is empty if the file turns out to be of an unknown kind. */
export async function readFile(job: Job): Promise<Reading> {
  try {
    return (await readerOf(job.type)?.(job)) ?? {};
  } catch (error) {
    if (error instanceof TooLarge) return { problem: error.message };
    const cause = messageOf(error).replace(/\.$/, '');
    return /password|encrypted/i.test(cause) ? LOCKED : { problem: `it could not be read (${cause})` };
  }
}
