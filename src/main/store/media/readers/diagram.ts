// SmartArt as an outline. The converter would list its boxes flat, as they were added, with their lines run together.
import type { Element } from '@xmldom/xmldom';
import { run, textOf } from './ooxml.ts';
import { all, attribute, before, create, remove, type Package } from './package.ts';
import { oneLine, remark } from './reading.ts';

function outline(diagram: Element | undefined): void {
  const points = new Map(all(diagram, 'pt').map((point) => [attribute(point, 'modelId'), point]));
  const links = all(diagram, 'cxn')
    .filter((link) => ['', 'parOf'].includes(attribute(link, 'type')))
    .sort((a, b) => Number(attribute(a, 'srcOrd')) - Number(attribute(b, 'srcOrd')));
  const linksFrom = Map.groupBy(links, (link) => attribute(link, 'srcId'));

  function visit(id: string, place: number[]): void {
    const point = points.get(id);
    if (!point) return;
    points.delete(id);
    point.parentNode?.appendChild(point);
    const paragraphs = all(point, 'p');
    const text = oneLine(paragraphs.map(textOf).join('\n'));
    const [first] = paragraphs;
    if (first && text) {
      before(first, create(first, 'p', run(first, `${remark(`box ${place.join('.')}`)} ${text}`)));
      paragraphs.forEach(remove);
    }
    for (const [index, link] of (linksFrom.get(id) ?? []).entries())
      visit(attribute(link, 'destId'), [...place, index + 1]);
  }
  for (const [id, point] of points) if (attribute(point, 'type') === 'doc') visit(id, []);
}

export function spellOutDiagrams(parts: Package, path: string): void {
  for (const data of parts.related(path, 'diagramData')) outline(parts.part(data));
}
