// A spreadsheet as a table for each sheet, with the letters and numbers that its formulas refer to.
import { read, SSF, utils, type CellObject, type WorkSheet } from '@e965/xlsx';
import { by, remark, type Reading } from './reading.ts';

/** As many as a spreadsheet keeps. More would show the errors of binary fractions. */
const DIGITS = 15;
const UNKNOWN_AUTHOR = /^sheetj/i;

/** The library gives this part no types. */
const formats = SSF as {
  is_date(format: string): boolean;
  format(format: string, value: number, options: { date1904?: boolean }): string;
};

const exact = (value: number) => Number(value.toPrecision(DIGITS));

/** A date is in ISO form, since 01/02/03 can be read three ways. A number that is shown rounded is also given whole. */
function numberText(value: number, { z, w: shown }: CellObject, date1904?: boolean): string {
  const format = String(z ?? 'General');
  if (format === 'General' || shown === undefined) return String(exact(value));
  if (formats.is_date(format) && value >= 0) {
    if (/\[[hms]+\]/i.test(format)) return shown;
    const parts = [value >= 1 && 'yyyy-mm-dd', (value < 1 || value % 1 !== 0) && 'hh:mm:ss'];
    return formats.format(parts.filter(Boolean).join(' '), value, { date1904 });
  }
  const sign = /^[^\d]*[-(]/.test(shown) ? -1 : 1;
  const meant = (sign * Number(shown.replace(/[^\d.]/g, ''))) / (shown.includes('%') ? 100 : 1);
  return exact(meant) === exact(value)
    ? shown.trim()
    : `${exact(value)} ${remark(`shown as ${shown.trim()}`)}`;
}

function valueText(cell: CellObject, date1904?: boolean): string {
  if (cell.t === 'z') return '';
  if (cell.t === 'n' && typeof cell.v === 'number') return numberText(cell.v, cell, date1904);
  return String((cell.t === 's' ? cell.v : (cell.w ?? cell.v)) ?? '');
}

function cellText(cell: CellObject, date1904?: boolean): string {
  const comments = (cell.c ?? []).map(
    ({ a = '', t }) => `${by('comment', UNKNOWN_AUTHOR.test(a) ? '' : a)}: ${t}`,
  );
  const remarks = [cell.f && `=${cell.f}`, cell.l && `link: ${cell.l.Target}`, ...comments];
  return [valueText(cell, date1904), ...remarks.map((text) => text && remark(text))]
    .filter(Boolean)
    .join(' ')
    .replaceAll('|', '\\|')
    .replace(/\r\n?|\n/g, '<br>');
}

const cellsOf = (sheet: WorkSheet): CellObject[] => (sheet['!data'] ?? []).flat().filter(Boolean);

/** Only the rows and columns that hold something, so that a stray cell in a far corner costs one line. */
function tableOf(sheet: WorkSheet, date1904?: boolean): string {
  const used = new Set<number>();
  const rows = (sheet['!data'] ?? []).flatMap((cells, row) => {
    const texts = cells.map((cell) => cellText(cell, date1904));
    texts.forEach((text, column) => text && used.add(column));
    return texts.some(Boolean) ? { row, texts } : [];
  });
  if (rows.length === 0) return remark('no cells');
  const columns = [...used].sort((a, b) => a - b);
  const marked = (name: string, hidden?: boolean) => (hidden ? `${name} ${remark('hidden')}` : name);
  const lines = [
    ['', ...columns.map((column) => marked(utils.encode_col(column), sheet['!cols']?.[column]?.hidden))],
    ['---', ...columns.map(() => '---')],
    ...rows.map(({ row, texts }) => [
      marked(utils.encode_row(row), sheet['!rows']?.[row]?.hidden),
      ...columns.map((column) => texts[column] ?? ''),
    ]),
  ].map((cells) => `| ${cells.join(' | ')} |`);
  const merged = (sheet['!merges'] ?? []).map((range) => utils.encode_range(range));
  return [...lines, ...(merged.length > 0 ? [remark(`merged: ${merged.join(', ')}`)] : [])].join('\n');
}

export function readWorkbook(bytes: Buffer): Reading {
  // Only with its styles does the library say which rows and columns are hidden.
  const book = read(bytes, {
    dense: true,
    cellNF: true,
    cellHTML: false,
    cellStyles: true,
    sheetStubs: true,
  });
  const sections = book.SheetNames.map((name, index) => {
    const hidden = book.Workbook?.Sheets?.[index]?.Hidden ? ` ${remark('hidden')}` : '';
    return `## Sheet: ${name}${hidden}\n\n${tableOf(book.Sheets[name] ?? {}, book.Workbook?.WBProps?.date1904)}\n`;
  });
  const isUncalculated = Object.values(book.Sheets).some((sheet) =>
    cellsOf(sheet).some(({ f, t, v }) => f && (t === 'z' || v === undefined)),
  );
  return {
    text: sections.join('\n'),
    left_out: isUncalculated ? ['the values of formulas that were saved without one'] : [],
  };
}
