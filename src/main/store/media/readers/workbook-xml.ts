// What the spreadsheet library passes over in a workbook's XML. A sheet can be too large for a tree, so it is searched.
import { unzipSync } from 'fflate';
import { decodeText } from '../../../disk/text.ts';
import { all, parseXml, remove } from './package.ts';
import { oneLine, remark } from './reading.ts';
import { textOf } from './spell-out-odf.ts';

const PARTS = /^(xl\/worksheets\/[^/]+|xl\/sharedStrings|content|styles)\.xml$/;
const ROOT_END = /<(\/(\w+:)?(worksheet|sst|document-\w+)|(\w+:)?(worksheet|sst)\b[^<]*\/)>\s*$/;
const END_CHARACTERS = 4096;

const OFFICE_MARGIN = /<(?:\w+:)?(?:odd|even|first)(Header|Footer)\b[^>]*>([^<]+)/g;
/** They set the font, the colour, the size and the side, or stand for a field such as the page's number. */
const OFFICE_CODES = /&(?:"[^"]*"|K[\da-f+-]{6}|\d+|[a-z&])/gi;
const OPEN_FIELDS = ['sheet-name', 'page-number', 'page-count', 'date', 'time', 'title', 'file-name'];
/** What is left of a margin that a program fills in by itself. */
const ONLY_FIELDS = /^(?:page|of|[\s(),/])*$/i;

const OPEN_LOOKS = {
  'which text is raised': /:text-position="(?!0)/,
  'which cells are struck through': /:text-line-through-style="(?!none)/,
  'which rows and columns are hidden': /:visibility="(?:collapse|filter)"/,
};

type Margin = [place: string, text: string];

const officeMargins = (sheet: string): Margin[] =>
  [...sheet.matchAll(OFFICE_MARGIN)].map(([, place = '', escaped = '']) => [
    place.toLowerCase(),
    oneLine(
      (parseXml(`<a>${escaped}</a>`)?.textContent ?? '').replace(OFFICE_CODES, (code) =>
        code === '&&' ? '&' : /^&[LCR]$/.test(code) ? '\n' : '',
      ),
    ),
  ]);

function openMargins(styles: string): Margin[] {
  const root = parseXml(styles);
  for (const field of OPEN_FIELDS.flatMap((name) => all(root, name))) remove(field);
  return ['header', 'footer'].flatMap((place) =>
    all(root, place).map((each): Margin => [place, textOf(each)]),
  );
}

/** Throws if a part is cut short, as the library would give what is there as the whole. */
export function readWorkbookXml(zip: Buffer): { margins: string[]; left_out: string[] } {
  const margins: Margin[] = [];
  const left_out: string[] = [];
  for (const [name, bytes] of Object.entries(unzipSync(zip, { filter: (file) => PARTS.test(file.name) }))) {
    const xml = decodeText(bytes);
    if (!ROOT_END.test(xml.slice(-END_CHARACTERS))) throw new Error(`${name} is cut short`);
    if (name === 'content.xml')
      left_out.push(...Object.entries(OPEN_LOOKS).flatMap(([what, sign]) => (sign.test(xml) ? what : [])));
    else margins.push(...(name === 'styles.xml' ? openMargins(xml) : officeMargins(xml)));
  }
  const worded = margins.filter(([, text]) => !ONLY_FIELDS.test(text));
  return { margins: [...new Set(worded.map(([place, text]) => remark(`page ${place}: ${text}`)))], left_out };
}
