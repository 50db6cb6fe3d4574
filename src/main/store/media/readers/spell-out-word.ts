// Writes into a Word file's text what the converter would pass over.
import type { Element } from '@xmldom/xmldom';
import { chartsIn } from './chart.ts';
import { spellOutDiagrams } from './diagram.ts';
import {
  MERGED_UP,
  picturesIn,
  replaceWithText,
  run,
  runAround,
  shift,
  spanning,
  textOf,
  words,
} from './ooxml.ts';
import {
  after,
  all,
  attribute,
  before,
  child,
  create,
  prepend,
  remove,
  unwrap,
  type Package,
} from './package.ts';
import { by, remark } from './reading.ts';
import { isOn, spellOutCharacters } from './word-characters.ts';
import { joinLists } from './word-lists.ts';
import { propertiesOf, type Styles } from './word-styles.ts';

const CHANGES = { ins: 'inserted', del: 'deleted', moveTo: 'moved here', moveFrom: 'moved away' };
/** The kinds of part that nothing reads, and how they are named. */
const UNREAD = { aFChunk: 'the documents that are embedded in it', chartEx: 'some of its charts' };

/** In half-points. LibreOffice lowers a subscript by no more. */
const LEAST_SHIFT = 2;

/** Puts a remark after the run that holds the element. */
function remarkAt(element: Element, text: string): void {
  const holder = runAround(element);
  if (holder) after(holder, run(holder, remark(text)));
}

function spellOutChanges(root: Element): void {
  for (const deleted of all(root, 'delText')) replaceWithText(deleted, deleted.textContent ?? '');
  for (const [name, what] of Object.entries(CHANGES)) {
    // An empty one stands among the properties of a paragraph or a row, whose runs have their own.
    for (const change of all(root, name)) {
      const parent = change.parentElement;
      if (parent && change.hasChildNodes()) {
        // An equation has runs of its own kind, and may have a change inside one.
        const mark = parent.localName === 'r' ? words : run;
        before(change, mark(parent, `{${by(what, attribute(change, 'author'))}: `));
        after(change, mark(parent, '}'));
      }
      unwrap(change);
    }
  }
}

const propertyOf = (holder: Element, name: string, styles: Styles): Element | undefined =>
  propertiesOf(holder, 'r', styles).flatMap((properties) => child(properties, name) ?? [])[0];

/** How far each run stands above the start of its paragraph, all of which a converter may have moved. */
function heightsIn(paragraph: Element, styles: Styles): [Element, number][] {
  const heightOf = (holder?: Element) =>
    (holder && parseFloat(attribute(propertyOf(holder, 'position', styles), 'val'))) || 0;
  const runs = all(paragraph, 'r').filter((holder) => textOf(holder) !== '');
  return runs.map((holder) => [holder, heightOf(holder) - heightOf(runs[0])]);
}

function spellOutLooks(root: Element, styles: Styles): void {
  const heights = new Map(all(root, 'p').flatMap((paragraph) => heightsIn(paragraph, styles)));
  for (const holder of all(root, 'r')) {
    const position = attribute(propertyOf(holder, 'vertAlign', styles), 'val');
    const height = heights.get(holder) ?? 0;
    if (position.endsWith('script')) shift(holder, position === 'superscript');
    else if (Math.abs(height) >= LEAST_SHIFT) shift(holder, height > 0);
    for (const text of isOn(propertyOf(holder, 'vanish', styles)) ? all(holder, 't') : [])
      text.textContent = remark(`hidden: ${text.textContent ?? ''}`);
  }
}

function spellOutTables(root: Element): void {
  // The converter drops the rows and cells of a form, which stand in a control.
  for (const control of [...all(root, 'sdt'), ...all(root, 'customXml')])
    if (['tbl', 'tr'].includes(control.parentElement?.localName ?? ''))
      unwrap(control, child(control, 'sdtContent'));
  for (const cell of all(root, 'tc')) {
    const properties = child(cell, 'tcPr');
    const merge = child(properties, 'vMerge');
    const columns = Number(attribute(child(properties, 'gridSpan'), 'val'));
    const write = (text: string) => cell.appendChild(create(cell, 'p', run(cell, text)));
    if (merge && attribute(merge, 'val') !== 'restart') write(MERGED_UP);
    else if (columns > 1 && textOf(cell) !== '') write(spanning(columns));
    if (merge) remove(merge);
  }
}

export function spellOutWord(parts: Package): string[] {
  const [main = ''] = parts.related('', 'officeDocument');
  const partOf = (type: string) => parts.part(parts.related(main, type)[0]);
  const styles = new Map(all(partOf('styles'), 'style').map((style) => [attribute(style, 'styleId'), style]));
  const texts = [main, ...parts.related(main, 'footnotes', 'endnotes')];
  const margins = parts.related(main, 'header', 'footer');
  for (const path of [...texts, ...margins, ...parts.related(main, 'comments')]) {
    const root = parts.part(path);
    if (!root) continue;
    spellOutChanges(root);
    spellOutCharacters(root);
    spellOutLooks(root, styles);
  }

  const comments = new Map(
    all(partOf('comments'), 'comment').map((comment) => [
      attribute(comment, 'id'),
      `${by('comment', attribute(comment, 'author'))}: ${textOf(comment)}`,
    ]),
  );
  for (const path of texts) {
    const root = parts.part(path);
    if (!root) continue;
    spellOutTables(root);
    spellOutDiagrams(parts, path);
    joinLists(root, partOf('numbering'), styles);
    for (const reference of all(root, 'commentReference'))
      remarkAt(reference, comments.get(attribute(reference, 'id')) ?? 'comment');
    for (const [blip, name] of picturesIn(parts, path)) remarkAt(blip, name);
    for (const [chart, lines] of chartsIn(parts, path)) {
      for (const line of lines.reverse()) remarkAt(chart, line);
      remove(chart);
    }
  }

  const [body] = all(parts.part(main), 'body');
  for (const margin of ['footer', 'header'])
    for (const text of new Set(parts.related(main, margin).map((path) => textOf(parts.part(path)))))
      if (body && text) prepend(body, create(body, 'p', run(body, remark(`page ${margin}: ${text}`))));

  const unread = Object.entries(UNREAD).flatMap(([type, name]) => (parts.related(main, type)[0] ? name : []));
  const hasPictures = margins.some((path) => parts.related(path, 'image').length > 0);
  return hasPictures ? [...unread, 'the pictures in its page headers and footers'] : unread;
}
