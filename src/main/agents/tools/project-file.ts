import { readFile, stat } from 'node:fs/promises';
import iconv from 'iconv-lite';
import { ClewError } from '../../../shared/errors.ts';
import { MIB } from '../../../shared/limits.ts';
import { ignoreMissing } from '../../disk/fs-errors.ts';
import { encodingOf } from '../../disk/text.ts';

const FILE_BYTES = 64 * MIB;
const BYTE_ORDER_MARK = '\ufeff';

/** Undefined if there is no such file. A pipe or a device would never end, so it is refused. */
export async function readProjectFile(path: string, name: string): Promise<Buffer | undefined> {
  const stats = await stat(path).catch(ignoreMissing);
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new ClewError('invalid', `${name} is a folder. Use the list tool.`);
  if (!stats.isFile()) throw new ClewError('invalid', `${name} is not an ordinary file.`);
  if (stats.size > FILE_BYTES) {
    throw new ClewError(
      'too_large',
      `${name} is larger than ${FILE_BYTES / MIB} MiB. Use grep or the shell.`,
    );
  }
  return readFile(path);
}

/** A file's text for the model, and an encoder that restores its encoding and line ends. */
export interface TextFile {
  /** With no byte order mark, and with LF if every line ended in CRLF. */
  text: string;
  /** Fails rather than lose a character, of the old text or the new. */
  encode(text: string): Buffer;
}

export function asTextFile(bytes: Buffer, name: string): TextFile {
  const encoding = encodingOf(bytes);
  const decode = (content: Buffer) => iconv.decode(content, encoding, { stripBOM: false });
  const encode = (text: string) => Buffer.from(iconv.encode(text, encoding, { addBOM: false }));
  const raw = decode(bytes);
  if (raw.includes('\0')) throw new ClewError('invalid', `${name} is not a text file.`);

  const mark = raw.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const crlf = raw.includes('\r\n') && !/(?<!\r)\n/.test(raw);
  return {
    text: crlf ? raw.slice(mark.length).replaceAll('\r\n', '\n') : raw.slice(mark.length),
    encode(text) {
      const wanted = mark + (crlf ? text.replace(/\r?\n/g, '\r\n') : text).toWellFormed();
      const encoded = encode(wanted);
      if (!encode(raw).equals(bytes) || decode(encoded) !== wanted) {
        throw new ClewError('invalid', `${name} is in ${encoding}, which cannot hold this text unchanged.`);
      }
      return encoded;
    },
  };
}
