// Writes as text the characters that Word saves in some other way. Without them, 10‑20 µg would read 1020 g.
import type { Element } from '@xmldom/xmldom';
import { inFont, respell, replaceWithText, run, runAround, textOf } from './ooxml.ts';
import { all, attribute, before, child } from './package.ts';
import { remark } from './reading.ts';

/** A paragraph's mark and a style have such properties too. */
const isOfRun = (property: Element) => property.parentElement?.parentElement?.localName === 'r';

export const isOn = (flag: Element | undefined) =>
  flag !== undefined && !['0', 'false', 'off'].includes(attribute(flag, 'val'));

function writeBeforeRun(element: Element, text: string): void {
  const holder = runAround(element);
  if (holder && text) before(holder, run(holder, text));
}

export function spellOutCharacters(root: Element): void {
  for (const fonts of all(root, 'rFonts').filter(isOfRun))
    respell(runAround(fonts), attribute(fonts, 'ascii'), /./g);
  for (const symbol of all(root, 'sym'))
    replaceWithText(
      symbol,
      inFont(attribute(symbol, 'font'), parseInt(attribute(symbol, 'char'), 16)) ?? remark('symbol'),
    );
  for (const hyphen of all(root, 'noBreakHyphen')) replaceWithText(hyphen, '-');
  for (const ruby of all(root, 'ruby'))
    replaceWithText(ruby, textOf(child(ruby, 'rubyBase')) + remark(`read as ${textOf(child(ruby, 'rt'))}`));
  // WordArt, and watermarks.
  for (const art of all(root, 'textpath')) writeBeforeRun(art, attribute(art, 'string'));
  for (const box of all(root, 'checkBox'))
    writeBeforeRun(box, isOn(child(box, 'checked') ?? child(box, 'default')) ? '☒ ' : '☐ ');
  for (const list of all(root, 'ddList')) {
    const chosen = Number(attribute(child(list, 'result') ?? child(list, 'default'), 'val'));
    writeBeforeRun(list, attribute(all(list, 'listEntry')[chosen], 'val'));
  }
}
