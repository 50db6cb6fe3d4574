// An image file in any of the common formats.
import type { Orientation } from '@napi-rs/image';
import ExifReader from 'exifreader';
import { fileTypeFromBuffer } from 'file-type';
import { GifReader } from 'omggif';
import { z } from 'zod';
import { countOf } from '../../../../shared/text.ts';
import { fitted, fromFile, fromPixels, tiled, type Source } from './pictures.ts';
import { MOST_PICTURES, type LabelledPicture, type Reading } from './reading.ts';

/** A limit, since a few bytes of header can claim four billion pixels. */
const GIF_PIXELS = 100_000_000;
const TIFF_ENTRY_BYTES = 12;
const BIG_TIFF = 43;
const WEBP_FIRST_CHUNK = 30;
const [START_OF_SCAN, END_OF_IMAGE] = [0xffda, Buffer.from([0xff, 0xd9])];

const ExifOrientation = z.custom<Orientation>(
  (value) => typeof value === 'number' && value >= 1 && value <= 8,
);

function orientationOf(bytes: Buffer): Orientation | undefined {
  const { exif } = ExifReader.load(bytes, {
    expanded: true,
    includeTags: { file: true, exif: ['Orientation'] },
  });
  return ExifOrientation.safeParse(exif?.Orientation?.value).data;
}

/** The decoder paints the missing part grey. The segments before the scan may hold a thumbnail, with an end of its own. */
function isCutJpeg(bytes: Buffer): boolean {
  let at = 2;
  while (at + 4 <= bytes.length && bytes.readUInt16BE(at) !== START_OF_SCAN)
    at += 2 + bytes.readUInt16BE(at + 2);
  return at < bytes.length && !bytes.includes(END_OF_IMAGE, at);
}

async function decode(bytes: Buffer, type: string): Promise<Source> {
  if (type.startsWith('image/hei')) {
    // libheif turns the picture upright as it decodes.
    const pixels = await (await import('heic-decode')).default({ buffer: bytes });
    return { ...fromPixels(pixels), isPhoto: pixels.data.every((value, at) => at % 4 < 3 || value === 255) };
  }
  if (/png|webp/.test(type)) return fromFile(bytes, orientationOf(bytes));
  if (type !== 'image/gif') return fromFile(bytes);
  const gif = new GifReader(bytes);
  const { width, height } = gif;
  if (width * height > GIF_PIXELS) throw new Error('it has too many pixels');
  const data = new Uint8ClampedArray(width * height * 4);
  gif.decodeAndBlitFrameRGBA(0, data);
  return fromPixels({ data, width, height });
}

function isAnimated(bytes: Buffer, type: string): boolean {
  if (type === 'image/gif') return new GifReader(bytes).numFrames() > 1;
  if (type === 'image/webp')
    return bytes.toString('latin1', WEBP_FIRST_CHUNK, WEBP_FIRST_CHUNK + 4) === 'ANIM';
  return type === 'image/apng' || type.endsWith('-sequence');
}

/** The decoder reads only the page that the header points to. Each of these gives a copy that points to another. */
function pagesOfTiff(tiff: Buffer): (() => Buffer)[] {
  const view = new DataView(tiff.buffer, tiff.byteOffset, tiff.length);
  const littleEndian = tiff.toString('latin1', 0, 2) === 'II';
  if (view.getUint16(2, littleEndian) === BIG_TIFF) throw new Error('it is a BigTIFF');
  const pointers: number[] = [];
  const seen = new Set([0]);
  for (let pointer = 4; !seen.has(view.getUint32(pointer, littleEndian));) {
    const page = view.getUint32(pointer, littleEndian);
    seen.add(page);
    pointers.push(pointer);
    pointer = page + 2 + view.getUint16(page, littleEndian) * TIFF_ENTRY_BYTES;
  }
  return pointers.map(
    (pointer) => () =>
      Buffer.concat([tiff.subarray(0, 4), tiff.subarray(pointer, pointer + 4), tiff.subarray(8)]),
  );
}

export async function readImage(bytes: Buffer, type: string): Promise<Reading> {
  const source = await decode(bytes, type);
  const image = await fitted(source);
  const pages = type === 'image/tiff' ? pagesOfTiff(bytes) : [];
  if (pages.length <= 1) {
    const { pictures, left_out = [] } = await tiled(source);
    if (isAnimated(bytes, type)) left_out.push('every frame but the first');
    if (type === 'image/jpeg' && isCutJpeg(bytes)) left_out.push('its end, since the file is cut short');
    return { image, pictures, left_out };
  }
  const pictures: LabelledPicture[] = [];
  for (const [index, page] of pages.slice(0, MOST_PICTURES).entries())
    pictures.push({ ...(await fitted(await fromFile(page()))), label: `page ${index + 1}` });
  return {
    image,
    pictures,
    left_out: pages.length > MOST_PICTURES ? [`all after page ${MOST_PICTURES}`] : [],
  };
}

/** The pictures inside a document. One that cannot be decoded, such as a Windows metafile, is named. */
export async function readEmbedded(
  files: { label: string; bytes: Uint8Array }[],
): Promise<{ pictures: LabelledPicture[]; left_out: string[] }> {
  const pictures: LabelledPicture[] = [];
  const left_out: string[] = [];
  for (const { label, bytes } of files.slice(0, MOST_PICTURES)) {
    try {
      const type = (await fileTypeFromBuffer(bytes))?.mime ?? '';
      pictures.push({ ...(await fitted(await decode(Buffer.from(bytes), type))), label });
    } catch {
      left_out.push(label);
    }
  }
  if (files.length > MOST_PICTURES)
    left_out.push(`its last ${countOf(files.length - MOST_PICTURES, 'picture')}`);
  return { pictures, left_out };
}
