// Writes into a Word or PowerPoint file's text what the converter would pass over.
import { posix } from 'node:path';
import type { Element } from '@xmldom/xmldom';
import { after, all, attribute, before, create, prepend, remove, type Package } from './package.ts';
import { by, remark, shifted } from './reading.ts';

const DRAWING = 'http://schemas.openxmlformats.org/drawingml/2006/main';
const XML = 'http://www.w3.org/XML/1998/namespace';
const CHANGES = { ins: 'inserted', del: 'deleted', moveTo: 'moved here', moveFrom: 'moved away' };

const textOf = (root: Element | undefined): string =>
  all(root, 'p')
    .map((paragraph) =>
      all(paragraph, 't')
        .map(({ textContent }) => textContent)
        .join(''),
    )
    .filter(Boolean)
    .join(' / ');

function run(like: Element, text: string): Element {
  const words = create(like, 't', text);
  words.setAttributeNS(XML, 'xml:space', 'preserve');
  return create(like, 'r', words);
}

function runAround(element: Element): Element | undefined {
  const parent = element.parentElement;
  return !parent || parent.localName === 'r' ? (parent ?? undefined) : runAround(parent);
}

/** Puts a remark after the run that holds the element. */
function remarkAt(element: Element, text: string): void {
  const holder = runAround(element);
  if (holder) after(holder, run(holder, remark(text)));
}

function shift(holder: Element | undefined, isRaised: boolean): void {
  for (const words of all(holder, 't')) words.textContent = shifted(words.textContent ?? '', isRaised);
}

function spellOutChanges(root: Element): void {
  for (const deleted of all(root, 'delText')) {
    const [words] = all(run(root, deleted.textContent ?? ''), 't');
    if (words) before(deleted, words);
    remove(deleted);
  }
  for (const [name, what] of Object.entries(CHANGES)) {
    // An empty one stands among the properties of a paragraph or a row, whose runs have their own.
    for (const change of all(root, name)) {
      if (change.hasChildNodes()) {
        before(change, run(root, `{${by(what, attribute(change, 'author'))}: `));
        while (change.firstChild) before(change, change.firstChild);
        before(change, run(root, '}'));
      }
      remove(change);
    }
  }
}

/** The name of each picture's file, by the element that shows it. */
function picturesIn(parts: Package, path: string): [Element, string][] {
  const paths = new Map(parts.relations(path).map((relation) => [relation.id, relation.path]));
  return all(parts.part(path), 'blip').map((blip) => [
    blip,
    `picture ${posix.basename(paths.get(attribute(blip, 'embed')) ?? 'outside this file')}`,
  ]);
}

export function spellOutWord(parts: Package): void {
  const [main = ''] = parts.related('', 'officeDocument');
  const comments = new Map(
    all(parts.part(parts.related(main, 'comments')[0]), 'comment').map((comment) => [
      attribute(comment, 'id'),
      `${by('comment', attribute(comment, 'author'))}: ${textOf(comment)}`,
    ]),
  );
  for (const path of [main, ...parts.related(main, 'footnotes', 'endnotes')]) {
    const root = parts.part(path);
    if (!root) continue;
    spellOutChanges(root);
    for (const position of all(root, 'vertAlign')) {
      const value = attribute(position, 'val');
      if (value !== 'baseline' && position.parentElement?.parentElement?.localName === 'r')
        shift(runAround(position), value === 'superscript');
    }
    for (const reference of all(root, 'commentReference'))
      remarkAt(reference, comments.get(attribute(reference, 'id')) ?? 'comment');
    for (const [blip, name] of picturesIn(parts, path)) remarkAt(blip, name);
  }

  const [body] = all(parts.part(main), 'body');
  for (const margin of ['footer', 'header']) {
    const texts = new Set(parts.related(main, margin).map((path) => textOf(parts.part(path))));
    for (const text of texts)
      if (body && text) prepend(body, create(body, 'p', run(body, remark(`page ${margin}: ${text}`))));
  }
}

/** A shape that holds one line of text. */
function textBox(tree: Element, text: string): Element {
  const drawing = tree.ownerDocument?.createElementNS(DRAWING, 'a:p') ?? tree;
  return create(tree, 'sp', create(tree, 'txBody', create(drawing, 'p', run(drawing, remark(text)))));
}

export function spellOutSlides(parts: Package): void {
  const [main = ''] = parts.related('', 'officeDocument');
  const paths = new Map(parts.relations(main).map(({ id, path }) => [id, path]));
  const slides = all(parts.part(main), 'sldId').flatMap((slide) =>
    [...slide.attributes].flatMap(({ prefix, value }) => (prefix && paths.get(value)) || []),
  );
  for (const [index, path] of slides.entries()) {
    const slide = parts.part(path);
    const [tree] = all(slide, 'spTree');
    if (!tree) continue;
    for (const properties of all(slide, 'rPr')) {
      const baseline = parseInt(attribute(properties, 'baseline'));
      if (baseline) shift(runAround(properties), baseline > 0);
    }
    const isHidden = ['0', 'false'].includes(attribute(slide, 'show'));
    slide?.removeAttribute('show');
    prepend(tree, textBox(tree, `slide ${index + 1}${isHidden ? ', hidden' : ''}`));

    const comments = parts.related(path, 'comments').flatMap((part) => all(parts.part(part), 'cm'));
    const hasNotes = all(parts.part(parts.related(path, 'notesSlide')[0]), 'sp').some(
      (shape) => attribute(all(shape, 'ph')[0], 'type') === 'body' && textOf(shape) !== '',
    );
    const remarks = [
      ...picturesIn(parts, path).map(([, name]) => name),
      ...comments.map((comment) => `comment: ${all(comment, 'text')[0]?.textContent ?? textOf(comment)}`),
      ...(hasNotes ? ["speaker's notes:"] : []),
    ];
    for (const text of remarks) tree.appendChild(textBox(tree, text));
  }
}
