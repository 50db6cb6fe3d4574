// A download as text for a model: HTML as Markdown, and any other text as it is.
import { z } from 'zod';
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import { runOneOff } from '../../../disk/one-off-worker.ts';
import { decodeText, isText, markedEncoding } from '../../../disk/text.ts';
import type { Download } from './download.ts';

const CONVERTER = { name: 'markdown-worker', beside: import.meta.url, seconds: 20, megabytes: 768 };
/** How far into a document its own word on its encoding is looked for. */
const HEAD_BYTES = 4096;

const HTML_TYPE = /^(text\/html|application\/xhtml\+xml)$/;
const BINARY_TYPE = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/pdf$)/;
const IN_HEADER = /;\s*charset\s*=\s*"?([\w:.-]+)/i;
const IN_MARKUP = /<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?(?!utf-16)([\w:.-]+)/i;

function isEncoding(label: string | undefined): boolean {
  try {
    return label !== undefined && new TextDecoder(label).encoding !== '';
  } catch {
    return false;
  }
}

/** Some markup takes minutes to convert. */
async function toMarkdown(html: string, url: URL, clock: Clock, signal: AbortSignal): Promise<string> {
  try {
    return z.string().parse(await runOneOff(CONVERTER, { html, url: url.href }, { clock, signal }));
  } catch (cause) {
    throw new ClewError('too_large', 'The page is too large or too deeply nested to turn into text.', {
      cause,
    });
  }
}

export async function textOf(download: Download, clock: Clock, signal: AbortSignal): Promise<string> {
  const { url, contentType, cut } = download;
  // A character that was cut in two would make UTF-8 pass for another encoding.
  const end = cut ? download.bytes.findLastIndex((byte) => byte < 0x80) + 1 : undefined;
  const bytes = download.bytes.subarray(0, end);
  const type = contentType.replace(/;.*/s, '').trim().toLowerCase();
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  const isHtml = type === '' ? /^\s*<(!doctype html|html)/i.test(head) : HTML_TYPE.test(type);
  const encoding = [
    markedEncoding(bytes),
    IN_HEADER.exec(contentType)?.[1],
    isHtml || type.endsWith('xml') ? IN_MARKUP.exec(head)?.[1] : undefined,
  ].find(isEncoding);
  if (BINARY_TYPE.test(type) || (encoding === undefined && !isText(bytes)))
    throw new ClewError('invalid', `It is ${type || 'binary data'}, and only text can be fetched.`);
  const text = decodeText(bytes, encoding);
  return isHtml ? toMarkdown(text, url, clock, signal) : text;
}
