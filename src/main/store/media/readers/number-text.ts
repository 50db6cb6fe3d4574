// A number of a spreadsheet or a chart, in a form that can be read only one way.
import { SSF } from '@e965/xlsx';
import { remark } from './reading.ts';

/** As many as a spreadsheet keeps. More would show the errors of binary fractions. */
const DIGITS = 15;
/** Words, colours and locales, whose letters are no part of a date. */
const LITERALS = /"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]/gi;

/** The library gives this part no types. */
const formats = SSF as {
  is_date(format: string): boolean;
  format(format: string, value: number, options: { date1904?: boolean }): string;
};

export interface Formatted {
  value: number;
  format?: string;
  /** What its program shows, if that is known. */
  shown?: string;
  date1904?: boolean;
}

const exact = (value: number) => (Number.isSafeInteger(value) ? value : Number(value.toPrecision(DIGITS)));

/** A number too long to be kept whole is not padded with zeros that would pass for its digits. */
const plain = (value: number) =>
  Math.abs(value) > Number.MAX_SAFE_INTEGER ? exact(value).toExponential() : String(exact(value));

/** In ISO form, since 01/02/03 can be read three ways. */
function dateText({ value, format = '', date1904 }: Formatted): string {
  const codes = format.replace(LITERALS, '');
  const seconds = /s\]?\.0/i.test(codes) ? 'ss.000' : 'ss';
  const isTime = /[hs]/i.test(codes) && !/[dy]/i.test(codes);
  // The first days of the calendar are a length of time, and later ones a date that is shown by its time alone.
  const isDuration = codes.includes('[') || (isTime && value < 366);
  const date = value % 1 === 0 ? 'yyyy-mm-dd' : `yyyy-mm-dd hh:mm:${seconds}`;
  return formats.format(isDuration || value < 1 ? `[hh]:mm:${seconds}` : date, value, { date1904 });
}

/** A number that is shown rounded is also given whole. */
export function numberText(number: Formatted): string {
  const { value, format } = number;
  if (format !== undefined && formats.is_date(format) && value >= 0) return dateText(number);
  if (format === 'General') return plain(value);
  // The library passes over what stands beside `General`, such as a unit.
  const shown = format?.includes('General') ? undefined : number.shown?.trim();
  if (shown === undefined) return format ? `${plain(value)} ${remark(`format: ${format}`)}` : plain(value);
  const sign = /^[^\d]*[-(]/.test(shown) ? -1 : 1;
  const meant = (sign * Number(shown.replace(/[^\d.]/g, ''))) / (shown.includes('%') ? 100 : 1);
  if (shown !== '' && exact(meant) === exact(value)) return shown;
  return `${plain(value)} ${remark(shown === '' ? 'not shown' : `shown as ${shown}`)}`;
}
