// A text document, a presentation or an e-book as Markdown, with its pictures.
import { posix } from 'node:path';
import { formatFromBytes, initSync, toDocument, toMarkdownBytes, type Format } from '@firecrawl/anydoc-wasm';
import { readPackageFile } from '../../../disk/package-file.ts';
import { readEmbedded } from './image.ts';
import { Package } from './package.ts';
import type { Reading } from './reading.ts';
import { spellOutOpenDocument } from './spell-out-odf.ts';
import { spellOutSlides } from './spell-out-slides.ts';
import { spellOutWord } from './spell-out-word.ts';

/**
 * The converter passes over comments, tracked changes, page headers and the like, and would read 10³ as 103.
 * These write such things into the document's text first, and name what they cannot.
 */
const SPELL_OUT: Partial<Record<Format, (parts: Package) => string[]>> = {
  docx: spellOutWord,
  pptx: spellOutSlides,
  odt: spellOutOpenDocument,
  odp: spellOutOpenDocument,
};
const NOT_SPELLED_OUT = 'any comments, tracked changes, page headers and footers, and which text is raised';
const LOST_FROM_TEXT = 'any text boxes, and the true numbers of lists';
/** What else it loses of the older formats. */
const ALSO_LOST: Partial<Record<Format, string>> = {
  doc: LOST_FROM_TEXT,
  rtf: LOST_FROM_TEXT,
  ppt: 'the rows of tables, the numbers of lists, and which slides are hidden',
};

function spelledOut(bytes: Uint8Array, format: Format): { bytes: Uint8Array; unread: string[] } {
  const spellOut = SPELL_OUT[format];
  if (!spellOut)
    return { bytes, unread: format === 'epub' ? [] : [NOT_SPELLED_OUT].concat(ALSO_LOST[format] ?? []) };
  const parts = new Package(bytes);
  const unread = spellOut(parts);
  return { bytes: parts.toBytes(), unread };
}

/** Undefined if it is in no format that the converter knows. */
export async function readDocument(original: Buffer): Promise<Reading | undefined> {
  initSync({ module: readPackageFile('@firecrawl/anydoc-wasm', 'anydoc_wasm_bg.wasm') });
  const format = formatFromBytes(original);
  if (!format) return undefined;
  const { bytes, unread } = spelledOut(original, format);
  const text = toMarkdownBytes(bytes, format);
  const { pictures, left_out } = await readEmbedded(
    toDocument(bytes, format).assets.map(({ originPart, data }) => ({
      label: posix.basename(originPart),
      bytes: data,
    })),
  );
  if (text.trim() === '' && pictures.length === 0) return { problem: 'it holds no text' };
  return { text, pictures, left_out: [...left_out, ...unread] };
}
