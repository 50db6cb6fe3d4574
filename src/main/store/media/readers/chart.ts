// A chart of Word or PowerPoint as its data. The converter would close up gaps, and so put values under other labels.
import type { Element } from '@xmldom/xmldom';
import { numberText } from './number-text.ts';
import { textOf } from './ooxml.ts';
import { all, attribute, child, type Package } from './package.ts';

/** The points of a list, by their index. */
function pointsOf(list: Element | undefined, date1904: boolean): Map<number, string> {
  const format = all(list, 'formatCode')[0]?.textContent ?? undefined;
  return new Map(
    all(list, 'pt').map((point) => {
      const text = child(point, 'v')?.textContent ?? '';
      const value = format === undefined || text === '' ? NaN : Number(text);
      const shown = Number.isNaN(value) ? text : numberText({ value, format, date1904 });
      return [Number(attribute(point, 'idx')), shown];
    }),
  );
}

function seriesText(series: Element, date1904: boolean): string {
  const labelled = child(series, 'cat') ?? child(series, 'xVal');
  const levels = all(labelled, 'lvl');
  // The label of a group stands only at its first point.
  const labels = (levels.length > 0 ? levels.reverse() : [labelled]).map((list) => pointsOf(list, date1904));
  const sizes = pointsOf(child(series, 'bubbleSize'), date1904);
  const values = pointsOf(child(series, 'val') ?? child(series, 'yVal'), date1904);
  const count = [...values.keys()].reduce((most, index) => Math.max(most, index + 1), 0);

  const points: string[] = [];
  let label: (string | undefined)[] = [];
  for (let index = 0; index < count; index++) {
    const groups = label.slice(0, -1);
    label = labels.map((level, depth) => level.get(index) ?? groups[depth]);
    const [value, size] = [values.get(index), sizes.get(index)];
    const name = label.filter(Boolean).join(' / ') || `point ${index + 1}`;
    if (value !== undefined) points.push(`${name} = ${value}${size ? `, size ${size}` : ''}`);
  }
  const name = all(child(series, 'tx'), 'v').map(({ textContent }) => textContent);
  return `${['series', ...name].join(' ')}: ${points.join('; ')}`;
}

function linesOf(chart: Element): string[] {
  const date1904 = all(chart, 'date1904').some((flag) => !['0', 'false'].includes(attribute(flag, 'val')));
  const titles = all(chart, 'title').flatMap((title) => {
    const text = textOf(title) || all(title, 'v')[0]?.textContent;
    return text ? `${title.parentElement?.localName === 'chart' ? 'title' : 'axis'}: ${text}` : [];
  });
  return ['chart', ...titles, ...all(chart, 'ser').map((series) => seriesText(series, date1904))];
}

/** The lines that describe each chart of a part, by the element that shows it. */
export function chartsIn(parts: Package, path: string): [Element, string[]][] {
  const charts = parts.relations(path).filter(({ type }) => type === 'chart');
  const paths = new Map(charts.map((relation) => [relation.id, relation.path]));
  return all(parts.part(path), 'chart').flatMap((reference): [Element, string[]][] => {
    const chart = parts.part(paths.get(attribute(reference, 'id')));
    return chart ? [[reference, linesOf(chart)]] : [];
  });
}
