// Writes into an OpenDocument file's text what the converter would pass over.
import { posix } from 'node:path';
import type { Element, Node } from '@xmldom/xmldom';
import { after, all, attribute, before, create, prepend, remove, type Package } from './package.ts';
import { by, oneLine, remark, shifted } from './reading.ts';

const TEXT = 'urn:oasis:names:tc:opendocument:xmlns:text:1.0';
const PRESENTATION = 'urn:oasis:names:tc:opendocument:xmlns:presentation:1.0';
const SHAPES = ['custom-shape', 'rect', 'ellipse'];

const GAPS: Partial<Record<string, string>> = { p: '\n', h: '\n', 'line-break': '\n', tab: ' ', s: ' ' };
/** These say who wrote a comment or a change, and when. */
const SIGNATURES = ['creator', 'creator-initials', 'date', 'date-string'];

function written(node: Node): string {
  const name = node.localName ?? '';
  if (node.namespaceURI !== TEXT && SIGNATURES.includes(name)) return '';
  return (GAPS[name] ?? node.nodeValue ?? '') + [...node.childNodes].map(written).join('');
}

export const textOf = (root: Element | undefined): string => oneLine(root ? written(root) : '');

const authorOf = (root: Element | undefined) => all(root, 'creator')[0]?.textContent;

/** `text` is any element in the namespace of text. */
function spellOutChanges(content: Element, text: Element): void {
  const regions = new Map(all(content, 'changed-region').map((region) => [attribute(region, 'id'), region]));
  const regionOf = (mark: Element) => regions.get(attribute(mark, 'change-id'));
  const isInsertion = (mark: Element) => all(regionOf(mark), 'insertion').length > 0;
  for (const mark of all(content, 'change')) {
    const region = regionOf(mark);
    before(mark, create(text, 'span', remark(`${by('deleted', authorOf(region))}: ${textOf(region)}`)));
  }
  for (const mark of all(content, 'change-start').filter(isInsertion))
    before(mark, create(text, 'span', `{${by('inserted', authorOf(regionOf(mark)))}: `));
  for (const mark of all(content, 'change-end').filter(isInsertion)) before(mark, create(text, 'span', '}'));
}

function shiftSpans(content: Element, styles: Element[]): void {
  const positions = new Map(
    styles.map((style) => [
      attribute(style, 'name'),
      attribute(all(style, 'text-properties')[0], 'text-position'),
    ]),
  );
  for (const span of all(content, 'span')) {
    // Either of the two words, or a percentage of the line's height.
    const position = positions.get(attribute(span, 'style-name')) ?? '';
    const height = position.startsWith('super') ? 1 : position.startsWith('sub') ? -1 : parseFloat(position);
    if (height && span.children.length === 0) span.textContent = shifted(span.textContent ?? '', height > 0);
  }
}

/** The converter would run a shape's lines into each other, and into the paragraph that holds it. */
function frameShapes(body: Element | undefined): void {
  for (const shape of SHAPES.flatMap((name) => all(body, name))) {
    before(shape, create(shape, 'frame', create(shape, 'text-box', ...shape.children)));
    remove(shape);
  }
}

/** The converter miscounts a list that is taken up again in a table, or at a lower level. */
const resumesWithin = (list: Element) =>
  (attribute(list, 'continue-numbering') === 'true' || attribute(list, 'continue-list') !== '') &&
  (list.parentElement?.localName === 'table-cell' || list.children[0]?.children[0]?.localName === 'list');

export function spellOutOpenDocument(parts: Package): string[] {
  const [content, styles] = [parts.part('content.xml'), parts.part('styles.xml')];
  const text = content?.ownerDocument?.createElementNS(TEXT, 'text:p');
  if (!content || !text) return [];
  /** On a slide, text stands only in a frame. */
  const remarkIn = (parent: Element | null, words: string) =>
    parent?.localName === 'page'
      ? create(parent, 'frame', create(parent, 'text-box', create(text, 'p', remark(words))))
      : create(text, 'span', remark(words));

  spellOutChanges(content, text);
  shiftSpans(content, [...all(styles, 'style'), ...all(content, 'style')]);
  for (const comment of all(content, 'annotation')) {
    before(
      comment,
      remarkIn(comment.parentElement, `${by('comment', authorOf(comment))}: ${textOf(comment)}`),
    );
    remove(comment);
  }
  for (const image of all(content, 'image')) {
    const frame = image.parentElement;
    if (frame)
      after(frame, remarkIn(frame.parentElement, `picture ${posix.basename(attribute(image, 'href'))}`));
  }
  const hidden = all(content, 'drawing-page-properties')
    .filter((properties) => attribute(properties, 'visibility') === 'hidden')
    .map(({ parentElement }) => attribute(parentElement ?? undefined, 'name'));
  for (const [index, page] of all(content, 'page').entries()) {
    const isHidden = hidden.includes(attribute(page, 'style-name'));
    const number = remarkIn(page, `slide ${index + 1}${isHidden ? ', hidden' : ''}`);
    // The converter puts titles first, where they would seem to end the slide before.
    number.setAttributeNS(PRESENTATION, 'presentation:class', 'title');
    prepend(page, number);
  }

  const [body] = all(all(content, 'body')[0], 'text');
  frameShapes(body);
  for (const margin of ['footer', 'header'])
    for (const words of new Set(all(styles, margin).map(textOf)))
      if (body && words) prepend(body, create(text, 'p', remark(`page ${margin}: ${words}`)));
  return all(content, 'list').some(resumesWithin) ? ['the true numbers of its interrupted lists'] : [];
}
