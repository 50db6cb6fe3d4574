// Writes into a Word file's text what the converter would pass over.
import type { Element } from '@xmldom/xmldom';
import { codePoint } from 'dingbat-to-unicode';
import { picturesIn, replaceWithText, run, runAround, shift, textOf } from './ooxml.ts';
import { after, all, attribute, before, create, prepend, remove, type Package } from './package.ts';
import { by, remark } from './reading.ts';

const PRIVATE_CODES = 0xf000;
const CHANGES = { ins: 'inserted', del: 'deleted', moveTo: 'moved here', moveFrom: 'moved away' };

/** A paragraph's mark and a style have such properties too. */
const isOfRun = (property: Element) => property.parentElement?.parentElement?.localName === 'r';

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
      if (change.hasChildNodes()) {
        before(change, run(root, `{${by(what, attribute(change, 'author'))}: `));
        while (change.firstChild) before(change, change.firstChild);
        before(change, run(root, '}'));
      }
      remove(change);
    }
  }
}

const isOn = (flag: Element | undefined) =>
  flag !== undefined && !['0', 'false', 'off'].includes(attribute(flag, 'val'));

/** In a font such as Symbol, an m is a µ. Word may put its codes in the private-use area. */
const inFont = (font: string, code: number) =>
  codePoint(font, code >= PRIVATE_CODES ? code - PRIVATE_CODES : code)?.string;

/** Characters that Word does not save as text. Without them, 10‑20 µg would read 1020 g. */
function spellOutSymbols(root: Element): void {
  for (const fonts of all(root, 'rFonts').filter(isOfRun)) {
    const font = attribute(fonts, 'ascii');
    for (const text of inFont(font, 'a'.charCodeAt(0)) ? all(runAround(fonts), 't') : [])
      text.textContent = (text.textContent ?? '').replace(
        /./g,
        (letter) => inFont(font, letter.charCodeAt(0)) ?? letter,
      );
  }
  for (const symbol of all(root, 'sym'))
    replaceWithText(
      symbol,
      inFont(attribute(symbol, 'font'), parseInt(attribute(symbol, 'char'), 16)) ?? remark('symbol'),
    );
  for (const hyphen of all(root, 'noBreakHyphen')) replaceWithText(hyphen, '-');
  for (const box of all(root, 'checkBox')) {
    const holder = runAround(box);
    if (holder)
      before(holder, run(root, isOn(all(box, 'checked')[0] ?? all(box, 'default')[0]) ? '☒ ' : '☐ '));
  }
}

export function spellOutWord(parts: Package): string[] {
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
    spellOutSymbols(root);
    for (const position of all(root, 'vertAlign').filter(isOfRun)) {
      const value = attribute(position, 'val');
      if (value !== 'baseline') shift(runAround(position), value === 'superscript');
    }
    for (const flag of all(root, 'vanish').filter(isOfRun).filter(isOn))
      for (const text of all(runAround(flag), 't'))
        text.textContent = remark(`hidden: ${text.textContent ?? ''}`);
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
  return all(body, 'altChunk').length > 0 ? ['the documents that are embedded in it'] : [];
}
