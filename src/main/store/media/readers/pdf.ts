// A PDF as its text, with a picture of each page that has none to speak of.
import { PDFiumLibrary, type PDFiumPage } from '@hyzyla/pdfium';
import { getDocumentProxy } from 'unpdf';
import { z } from 'zod';
import { numbered } from '../../../../shared/text.ts';
import { hasColumns, isSideways, raisedNumbers, runsOf } from './pdf-layout.ts';
import { fitted, fromPixels, LONG_EDGE } from './pictures.ts';
import {
  by,
  LOCKED,
  MOST_PICTURES,
  remark,
  type LabelledPicture,
  type Picture,
  type Reading,
} from './reading.ts';

/** A scanned page may well have this much text: its number, or the scanner's stamp. */
const STAMP_CHARACTERS = 200;
/** What PDFium gives for a hyphen at the end of a line. */
const LINE_END_HYPHEN = /[\x02\ufffe]/g; // oxlint-disable-line no-control-regex
/** PDFium reverses the letters of a ligature, so that the Arabic for "no" reads as "the". */
const MAY_BE_REVERSED = /[\u0622\u0623\u0625\u0627]\u0644/;

const Words = z.object({ str: z.string() }).nullish();
const Annotation = z.object({
  subtype: z.string().nullish(),
  fieldName: z.string().nullish(),
  fieldValue: z.union([z.string(), z.array(z.string()).transform((all) => all.join(', '))]).nullish(),
  url: z.string().nullish(),
  titleObj: Words,
  contentsObj: Words,
});

/** What was typed into a form, commented or linked is no part of a page's text. */
function remarksOn(annotation: unknown): string[] {
  const { subtype, fieldName, fieldValue, url, titleObj, contentsObj } = Annotation.parse(annotation);
  if (fieldName) return fieldValue ? [remark(`field ${fieldName}: ${fieldValue}`)] : [];
  if (url) return [remark(`link: ${url}`)];
  // A popup repeats the comment that it belongs to.
  if (!contentsObj?.str || subtype === 'Popup') return [];
  return [remark(`${by('comment', titleObj?.str)}: ${contentsObj.str}`)];
}

async function render(page: PDFiumPage): Promise<Picture> {
  const { originalWidth, originalHeight } = page.getOriginalSize();
  const scale = LONG_EDGE / Math.max(originalWidth, originalHeight);
  return fitted(fromPixels(await page.render({ scale, render: 'bitmap' })));
}

/** PDFium draws pages, and knows the East Asian fonts that a file may leave out. Only PDF.js gives annotations and places. */
export async function readPdf(bytes: Buffer): Promise<Reading> {
  const annotated = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch(
    (error: unknown) => {
      if (error instanceof Error && error.name === 'PasswordException') return undefined;
      throw error;
    },
  );
  if (!annotated) return LOCKED;
  if (annotated.numPages === 0) return { problem: 'it has no pages' };
  const pdf = await (await PDFiumLibrary.init()).loadDocument(bytes);

  const texts: string[] = [];
  const pictures: LabelledPicture[] = [];
  const unseen = new Map<string, number[]>();
  for (const page of pdf.pages()) {
    const number = page.number + 1;
    const leaveOut = (what: string) => unseen.set(what, [...(unseen.get(what) ?? []), number]);
    const text = page.getText().replace(LINE_END_HYPHEN, '-\n').replace(/\r\n?/g, '\n').trim();
    const kinds = new Set(page.objects().map(({ type }) => type));
    const hasPictures = kinds.has('image') || kinds.has('form') || (text === '' && kinds.size > 0);
    const hasDrawings = kinds.has('path') || kinds.has('shading');
    const isScan = (hasPictures || hasDrawings) && text.length < STAMP_CHARACTERS;
    const details = await annotated.getPage(number);
    const runs = runsOf((await details.getTextContent()).items);
    if (isScan && pictures.length < MOST_PICTURES)
      pictures.push({ ...(await render(page)), label: `page ${number}` });
    else {
      if (hasPictures || hasDrawings) leaveOut(hasPictures ? 'pictures' : 'lines and drawings');
      if (hasColumns(runs)) leaveOut('layout of the tables or columns');
      if (isSideways(runs, details.rotate)) leaveOut('order of the turned text');
      if (MAY_BE_REVERSED.test(text)) leaveOut('order of joined Arabic letters');
    }

    const annotations: unknown[] = await details.getAnnotations();
    const lines = [
      text,
      ...new Set(raisedNumbers(runs)),
      ...new Set(annotations.flatMap(remarksOn)),
      isScan && hasPictures && remark('this page is a picture'),
    ];
    texts.push(`[Page ${number}]\n${lines.filter(Boolean).join('\n')}\n`);
  }
  const left_out = [...unseen].map(([what, pages]) => `the ${what} on ${numbered('page', pages)}`);
  return { pages: texts.length, text: texts.join('\n'), pictures, left_out };
}
