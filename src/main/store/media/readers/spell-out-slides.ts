// Writes into a PowerPoint file's text what the converter would pass over.
import type { Element } from '@xmldom/xmldom';
import { numbered } from '../../../../shared/text.ts';
import { chartsIn } from './chart.ts';
import { spellOutDiagrams } from './diagram.ts';
import { MERGED_UP, picturesIn, respell, run, runAround, shift, spanning, textOf } from './ooxml.ts';
import { all, attribute, child, create, prepend, remove, type Package } from './package.ts';
import { remark } from './reading.ts';

const DRAWING = 'http://schemas.openxmlformats.org/drawingml/2006/main';

/** A shape that holds one line of text. */
function textBox(tree: Element, text: string): Element {
  const drawing = tree.ownerDocument?.createElementNS(DRAWING, 'a:p') ?? tree;
  return create(tree, 'sp', create(tree, 'txBody', create(drawing, 'p', run(drawing, remark(text)))));
}

const placeholderTexts = (root: Element | undefined, type: string): string[] =>
  all(root, 'sp')
    .filter((shape) => attribute(all(shape, 'ph')[0], 'type') === type)
    .map(textOf)
    .filter(Boolean);

/** Such shapes are saved in the order in which they were drawn, which need not be that of reading. */
const isPlacedByHand = (shape: Element) =>
  all(shape, 'ph').length === 0 && all(shape, 'off').length > 0 && textOf(shape) !== '';

function spellOutLooks(root: Element | undefined): void {
  for (const properties of all(root, 'rPr')) {
    const holder = runAround(properties);
    const fontOf = (name: string) => attribute(child(properties, name), 'typeface');
    respell(holder, fontOf('sym'), /[\uf000-\uf0ff]/g);
    respell(holder, fontOf('latin'), /./g);
    const baseline = parseInt(attribute(properties, 'baseline'));
    if (baseline) shift(holder, baseline > 0);
  }
  for (const shape of all(root, 'cNvPr').filter((each) => ['1', 'true'].includes(attribute(each, 'hidden'))))
    for (const text of all(shape.parentElement?.parentElement ?? undefined, 't'))
      text.textContent = remark(`hidden: ${text.textContent ?? ''}`);
}

function spellOutMerges(tree: Element): void {
  for (const cell of all(tree, 'tc')) {
    const isSet = (name: string) => ['1', 'true'].includes(attribute(cell, name));
    const columns = Number(attribute(cell, 'gridSpan'));
    const write = (text: string) => child(cell, 'txBody')?.appendChild(create(cell, 'p', run(cell, text)));
    if (isSet('hMerge')) continue;
    if (isSet('vMerge')) write(MERGED_UP);
    else if (columns > 1) write(spanning(columns));
    for (const name of ['vMerge', 'rowSpan']) cell.removeAttribute(name);
  }
}

/** What a slide can hold that nothing reads, with the numbers of the slides that do. */
function unreadIn(parts: Package, slides: string[]): string[] {
  const kinds: Record<string, (path: string) => boolean> = {
    'the damaged': (path) => !parts.part(path),
    'the lines and arrows between shapes on': (path) => all(parts.part(path), 'stCxn').length > 0,
    'the places of the text boxes on': (path) =>
      all(parts.part(path), 'sp').filter(isPlacedByHand).length > 1,
    'the video or sound on': (path) => parts.related(path, 'video', 'audio').length > 0,
    'a chart on': (path) => parts.related(path, 'chartEx').length > 0,
  };
  return Object.entries(kinds).flatMap(([what, isOn]) => {
    const numbers = slides.flatMap((path, index) => (isOn(path) ? index + 1 : []));
    return numbers.length > 0 ? `${what} ${numbered('slide', numbers)}` : [];
  });
}

export function spellOutSlides(parts: Package): string[] {
  const [main = ''] = parts.related('', 'officeDocument');
  const paths = new Map(parts.relations(main).map(({ id, path }) => [id, path]));
  const slides = all(parts.part(main), 'sldId').flatMap((slide) =>
    [...slide.attributes].flatMap(({ prefix, value }) => (prefix && paths.get(value)) || []),
  );
  for (const [index, path] of slides.entries()) {
    const slide = parts.part(path);
    const [tree] = all(slide, 'spTree');
    if (!tree) continue;
    const notes = parts.part(parts.related(path, 'notesSlide')[0]);
    for (const root of [tree, notes]) spellOutLooks(root);
    spellOutMerges(tree);
    spellOutDiagrams(parts, path);
    const isHidden = ['0', 'false'].includes(attribute(slide, 'show'));
    slide?.removeAttribute('show');
    prepend(tree, textBox(tree, `slide ${index + 1}${isHidden ? ', hidden' : ''}`));

    const comments = parts.related(path, 'comments').flatMap((part) => all(parts.part(part), 'cm'));
    const hasNotes = placeholderTexts(notes, 'body').length > 0;
    const charts = chartsIn(parts, path);
    for (const [chart] of charts) remove(chart);
    const remarks = [
      ...charts.flatMap(([, lines]) => lines),
      ...picturesIn(parts, path).map(([, name]) => name),
      ...comments.map((comment) => `comment: ${all(comment, 'text')[0]?.textContent ?? textOf(comment)}`),
      ...placeholderTexts(tree, 'ftr').map((text) => `page footer: ${text}`),
      ...(hasNotes ? ["speaker's notes:"] : []),
    ];
    for (const text of remarks) tree.appendChild(textBox(tree, text));
  }
  return unreadIn(parts, slides);
}
