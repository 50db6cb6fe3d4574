// A spreadsheet as a table for each sheet, with the letters and numbers that its formulas refer to.
import { read, utils, type CellObject, type WorkBook, type WorkSheet } from '@e965/xlsx';
import { z } from 'zod';
import { numberText } from './number-text.ts';
import { by, remark, shifted, type Reading } from './reading.ts';
import { readWorkbookXml } from './workbook-xml.ts';

const UNKNOWN_AUTHOR = /^sheetj/i;
/** Such as the area to print. */
const BUILT_IN_NAME = /^_xl/;

/** The library gives these parts no types. */
const AsksToCalculate = z.object({ CalcPr: z.object({ fullCalcOnLoad: z.enum(['1', 'true']) }) });
const Styled = z.object({
  Styles: z.object({ Fonts: z.array(z.object({ strike: z.unknown().optional() })) }),
});

/**
 * From the library's HTML of a cell whose letters differ in style, since its plain text has 10³ as 103.
 * No parser would take it: its tags cross, and its text is not escaped.
 */
const richText = (html: string): string =>
  html
    .replace(/<span style="[^"]*">|<\/span>|<\/?(?:b|i|baseline)>/g, '')
    .replace(/<s>([^]*?)<\/s>/g, '~~$1~~')
    .replace(
      /(~~)?<(sup|sub)>([^]*?)\1<\/\2>/g,
      (_run, struck: string | undefined = '', tag: string, text: string) =>
        `${struck}${shifted(text, tag === 'sup')}${struck}`,
    )
    .replaceAll('<br/>', '\n');

function valueText({ t, v, z: format, w: shown, h: html = '' }: CellObject, date1904?: boolean): string {
  if (t === 'z') return '';
  if (t === 'n' && typeof v === 'number')
    return numberText({ value: v, format: format?.toString(), shown, date1904 });
  if (/<(?:sup|sub|s)>/.test(html)) return richText(html);
  return String((t === 's' ? v : (shown ?? v)) ?? '');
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

/** A program that cannot calculate saves 0 for each formula, and asks the next program to put that right. */
function clearStandIns(book: WorkBook, formulas: CellObject[]): void {
  if (!AsksToCalculate.safeParse(book.Workbook).success) return;
  for (const cell of formulas) if (cell.v === 0) cell.t = 'z';
}

export function readWorkbook(bytes: Buffer, { isZipped }: { isZipped: boolean }): Reading {
  const { margins = [], left_out = [] } = isZipped ? readWorkbookXml(bytes) : {};
  // Only with its styles does the library say which rows and columns are hidden.
  const book = read(bytes, { dense: true, cellNF: true, cellStyles: true, sheetStubs: true });
  const formulas = Object.values(book.Sheets).flatMap((sheet) => cellsOf(sheet).filter(({ f }) => f));
  clearStandIns(book, formulas);

  const sections = book.SheetNames.map((name, index) => {
    const hidden = book.Workbook?.Sheets?.[index]?.Hidden ? ` ${remark('hidden')}` : '';
    const sheet = book.Sheets[name];
    const table = sheet ? tableOf(sheet, book.Workbook?.WBProps?.date1904) : remark('damaged');
    return `## Sheet: ${name}${hidden}\n\n${table}\n`;
  });
  const names = (book.Workbook?.Names ?? [])
    .filter(({ Name }) => !BUILT_IN_NAME.test(Name))
    .map(({ Name, Ref }) => `${remark(`name ${Name}: =${Ref}`)}\n`);

  for (const name of book.SheetNames) if (!book.Sheets[name]) left_out.push(`the damaged sheet ${name}`);
  if (formulas.some(({ t, v }) => t === 'z' || v === undefined))
    left_out.push('the values of formulas that were saved without one');
  // LibreOffice saves them so in the older format.
  if (!isZipped && formulas.some(({ v }) => v === 0))
    left_out.push('any text that a formula gives, which may have been saved as 0');
  if (Styled.safeParse(book).data?.Styles.Fonts.some(({ strike }) => strike))
    left_out.push('which cells are struck through');
  return { text: [...sections, ...names, ...margins].join('\n'), left_out };
}
