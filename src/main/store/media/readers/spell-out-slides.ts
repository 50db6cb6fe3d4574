// Writes into a PowerPoint file's text what the converter would pass over.
import type { Element } from '@xmldom/xmldom';
import { picturesIn, run, runAround, shift, textOf } from './ooxml.ts';
import { all, attribute, create, prepend, type Package } from './package.ts';
import { remark } from './reading.ts';

const DRAWING = 'http://schemas.openxmlformats.org/drawingml/2006/main';

/** A shape that holds one line of text. */
function textBox(tree: Element, text: string): Element {
  const drawing = tree.ownerDocument?.createElementNS(DRAWING, 'a:p') ?? tree;
  return create(tree, 'sp', create(tree, 'txBody', create(drawing, 'p', run(drawing, remark(text)))));
}

export function spellOutSlides(parts: Package): undefined {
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
