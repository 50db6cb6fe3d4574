// What Word and PowerPoint files share: paragraphs made of runs of text.
import { posix } from 'node:path';
import type { Element } from '@xmldom/xmldom';
import { codePoint } from 'dingbat-to-unicode';
import { all, attribute, before, create, remove, type Package } from './package.ts';
import { oneLine, remark, shifted } from './reading.ts';

const XML = 'http://www.w3.org/XML/1998/namespace';
const PRIVATE_CODES = 0xf000;

const GAPS: Partial<Record<string, string>> = { p: '\n', br: '\n', cr: '\n', tab: ' ', ptab: ' ' };

function written(element: Element): string {
  const name = element.localName ?? '';
  if (name === 't') return element.textContent ?? '';
  // It repeats what stands before it, for older programs.
  if (name === 'Fallback') return '';
  return (GAPS[name] ?? '') + [...element.children].map(written).join('');
}

/** On one line. */
export const textOf = (root: Element | undefined): string => oneLine(root ? written(root) : '');

export function words(like: Element, text: string): Element {
  const element = create(like, 't', text);
  element.setAttributeNS(XML, 'xml:space', 'preserve');
  return element;
}

export const run = (like: Element, text: string): Element => create(like, 'r', words(like, text));

export function replaceWithText(element: Element, text: string): void {
  before(element, words(element, text));
  remove(element);
}

export const spanning = (columns: number): string => remark(`spans ${columns} columns`);
export const MERGED_UP = remark('merged with the cell above');

export function runAround(element: Element): Element | undefined {
  const parent = element.parentElement;
  return !parent || parent.localName === 'r' ? (parent ?? undefined) : runAround(parent);
}

export function shift(holder: Element | undefined, isRaised: boolean): void {
  for (const text of all(holder, 't')) text.textContent = shifted(text.textContent ?? '', isRaised);
}

/** In a font such as Symbol, an m is a µ. Office may put its codes in the private-use area. */
export const inFont = (font: string, code: number): string | undefined =>
  codePoint(font, code >= PRIVATE_CODES ? code - PRIVATE_CODES : code)?.string;

/** Writes a run's `letters` as what they show in a font of symbols. Any other font changes nothing. */
export function respell(holder: Element | undefined, font: string, letters: RegExp): void {
  for (const text of inFont(font, 'a'.charCodeAt(0)) ? all(holder, 't') : [])
    text.textContent = (text.textContent ?? '').replace(
      letters,
      (letter) => inFont(font, letter.charCodeAt(0)) ?? letter,
    );
}

/** The name of each picture's file, by the element that shows it. */
export function picturesIn(parts: Package, path: string): [Element, string][] {
  const paths = new Map(parts.relations(path).map((relation) => [relation.id, relation.path]));
  return all(parts.part(path), 'blip').map((blip) => [
    blip,
    `picture ${posix.basename(paths.get(attribute(blip, 'embed')) ?? 'outside this file')}`,
  ]);
}
