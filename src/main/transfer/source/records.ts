// A file as a stream of JSON records, however it was laid out, encoded or compressed.
import { MIB } from '../../../shared/limits.ts';
import { decodeText, markedEncoding } from '../../disk/text.ts';
import { lineBoundaries, objectBoundaries, objectsInLine } from './boundaries.ts';
import { decompressed } from './compression.ts';
import { OPENING_BYTES, peek, RECORD_BYTES } from './source-file.ts';

export interface SourceRecord {
  /** Such as "line 12". */
  place: string;
  /** For a record over the size limit, only its beginning. */
  bytes: Buffer;
  value?: unknown;
  /** Why there is no value. */
  problem?: string;
}

/** An array, or an object that opens on a line of its own, as when indented. */
const NOT_LINES = /^(\s*\[|[^[{]*(\n\[\s*\{|\{\s*\n))/;
/** The array of some exports stands under this key. */
const WRAPPER = /^\s*\{\s*"conversations"\s*:\s*\[/;

export async function* recordsOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<SourceRecord, void> {
  const { head, whole } = await peek(withoutUtf16(await decompressed(chunks)));
  const opening = head.toString('utf8', 0, OPENING_BYTES);
  const wrapper = Buffer.byteLength(WRAPPER.exec(opening)?.[0] ?? '');
  const inLines = wrapper === 0 && !NOT_LINES.test(opening);
  const boundaries = inLines ? lineBoundaries : objectBoundaries();

  let pieces: Buffer[] = [];
  let [size, count] = [0, 0];
  function finish(): SourceRecord[] {
    const place = `${inLines ? 'line' : 'record'} ${++count}`;
    const tooLarge = size > RECORD_BYTES;
    const [first] = pieces;
    const bytes = first && (tooLarge || pieces.length === 1) ? first : Buffer.concat(pieces);
    [pieces, size] = [[], 0];
    if (tooLarge) return [{ place, bytes, problem: `is larger than ${RECORD_BYTES / MIB} MiB` }];
    const records = parsed(place, bytes);
    const objects = inLines && records[0]?.problem ? objectsInLine(bytes) : [];
    return objects.length > 0 ? objects.flatMap((object) => parsed(place, object)) : records;
  }

  for await (const chunk of whole) {
    for (const [piece, ends] of boundaries(chunk === head ? chunk.subarray(wrapper) : chunk)) {
      size += piece.length;
      if (size > RECORD_BYTES) pieces.splice(1);
      else if (piece.length > 0) pieces.push(piece);
      if (ends) for (const record of finish()) yield record;
    }
  }
  for (const last of finish())
    yield inLines ? last : { ...last, problem: 'has no end, so nothing after it could be read' };
}

function parsed(place: string, bytes: Buffer): SourceRecord[] {
  const text = decodeText(bytes);
  try {
    return [{ place, bytes, value: JSON.parse(text) }];
  } catch {
    // What is left of blank lines, also after an editor or a crash has padded the file.
    return /^[\s\p{Cc}]*$/u.test(text) ? [] : [{ place, bytes, problem: 'is not valid JSON' }];
  }
}

/** In any other encoding, the bytes that mark a record's edges are those of ASCII. */
async function* withoutUtf16(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { head, whole } = await peek(chunks);
  const encoding = markedEncoding(head);
  const decoder = encoding?.startsWith('utf-16') ? new TextDecoder(encoding) : undefined;
  for await (const chunk of whole)
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
}
