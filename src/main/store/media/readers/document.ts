// A text document, a presentation or an e-book as Markdown, with its pictures.
import { posix } from 'node:path';
import { formatFromBytes, initSync, toDocument, toMarkdownBytes, type Format } from '@firecrawl/anydoc-wasm';
import { readPackageFile } from '../../../disk/package-file.ts';
import { readEmbedded } from './image.ts';
import { Package } from './package.ts';
import type { Reading } from './reading.ts';
import { spellOutOpenDocument } from './spell-out-odf.ts';
import { spellOutSlides, spellOutWord } from './spell-out-ooxml.ts';

/**
 * The converter passes over comments, tracked changes, page headers and the like, and would read 10³ as 103.
 * These write such things into the document's text first.
 */
const SPELL_OUT: Partial<Record<Format, (parts: Package) => void>> = {
  docx: spellOutWord,
  pptx: spellOutSlides,
  odt: spellOutOpenDocument,
  odp: spellOutOpenDocument,
};
const NOT_SPELLED_OUT = 'any comments, tracked changes, page headers and footers, and which text is raised';

function spelledOut(bytes: Uint8Array, spellOut: (parts: Package) => void): Uint8Array {
  const parts = new Package(bytes);
  spellOut(parts);
  return parts.toBytes();
}

/** Undefined if it is in no format that the converter knows. */
export async function readDocument(original: Buffer): Promise<Reading | undefined> {
  initSync({ module: readPackageFile('@firecrawl/anydoc-wasm', 'anydoc_wasm_bg.wasm') });
  const format = formatFromBytes(original);
  if (!format) return undefined;
  const spellOut = SPELL_OUT[format];
  const bytes = spellOut ? spelledOut(original, spellOut) : original;
  const text = toMarkdownBytes(bytes, format);
  const { pictures, left_out } = await readEmbedded(
    toDocument(bytes, format).assets.map(({ originPart, data }) => ({
      label: posix.basename(originPart),
      bytes: data,
    })),
  );
  if (text.trim() === '' && pictures.length === 0) return { problem: 'it holds no text' };
  if (!spellOut && format !== 'epub') left_out.push(NOT_SPELLED_OUT);
  return { text, pictures, left_out };
}
