// What Word and PowerPoint files share: paragraphs made of runs of text.
import { posix } from 'node:path';
import type { Element } from '@xmldom/xmldom';
import { all, attribute, before, create, remove, type Package } from './package.ts';
import { shifted } from './reading.ts';

const XML = 'http://www.w3.org/XML/1998/namespace';

export const textOf = (root: Element | undefined): string =>
  all(root, 'p')
    .map((paragraph) =>
      all(paragraph, 't')
        .map(({ textContent }) => textContent)
        .join(''),
    )
    .filter(Boolean)
    .join(' / ');

function words(like: Element, text: string): Element {
  const element = create(like, 't', text);
  element.setAttributeNS(XML, 'xml:space', 'preserve');
  return element;
}

export const run = (like: Element, text: string): Element => create(like, 'r', words(like, text));

export function replaceWithText(element: Element, text: string): void {
  before(element, words(element, text));
  remove(element);
}

export function runAround(element: Element): Element | undefined {
  const parent = element.parentElement;
  return !parent || parent.localName === 'r' ? (parent ?? undefined) : runAround(parent);
}

export function shift(holder: Element | undefined, isRaised: boolean): void {
  for (const text of all(holder, 't')) text.textContent = shifted(text.textContent ?? '', isRaised);
}

/** The name of each picture's file, by the element that shows it. */
export function picturesIn(parts: Package, path: string): [Element, string][] {
  const paths = new Map(parts.relations(path).map((relation) => [relation.id, relation.path]));
  return all(parts.part(path), 'blip').map((blip) => [
    blip,
    `picture ${posix.basename(paths.get(attribute(blip, 'embed')) ?? 'outside this file')}`,
  ]);
}
