// Writes into a PowerPoint file's text what the converter would pass over.
import type { Element } from '@xmldom/xmldom';
import { numbered } from '../../../../shared/text.ts';
import { chartsIn } from './chart.ts';
import { MERGED_UP, picturesIn, run, runAround, shift, spanning, textOf } from './ooxml.ts';
import { all, attribute, child, create, prepend, remove, type Package } from './package.ts';
import { remark } from './reading.ts';

const DRAWING = 'http://schemas.openxmlformats.org/drawingml/2006/main';

/** A shape that holds one line of text. */
function textBox(tree: Element, text: string): Element {
  const drawing = tree.ownerDocument?.createElementNS(DRAWING, 'a:p') ?? tree;
  return create(tree, 'sp', create(tree, 'txBody', create(drawing, 'p', run(drawing, remark(text)))));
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
    for (const properties of all(slide, 'rPr')) {
      const baseline = parseInt(attribute(properties, 'baseline'));
      if (baseline) shift(runAround(properties), baseline > 0);
    }
    spellOutMerges(tree);
    const isHidden = ['0', 'false'].includes(attribute(slide, 'show'));
    slide?.removeAttribute('show');
    prepend(tree, textBox(tree, `slide ${index + 1}${isHidden ? ', hidden' : ''}`));

    const comments = parts.related(path, 'comments').flatMap((part) => all(parts.part(part), 'cm'));
    const hasNotes = all(parts.part(parts.related(path, 'notesSlide')[0]), 'sp').some(
      (shape) => attribute(all(shape, 'ph')[0], 'type') === 'body' && textOf(shape) !== '',
    );
    const charts = chartsIn(parts, path);
    for (const [chart] of charts) remove(chart);
    const remarks = [
      ...charts.flatMap(([, lines]) => lines),
      ...picturesIn(parts, path).map(([, name]) => name),
      ...comments.map((comment) => `comment: ${all(comment, 'text')[0]?.textContent ?? textOf(comment)}`),
      ...(hasNotes ? ["speaker's notes:"] : []),
    ];
    for (const text of remarks) tree.appendChild(textBox(tree, text));
  }
  return unreadIn(parts, slides);
}
