// A PDF as its text, with a picture of each page that has none to speak of.
import { PDFiumLibrary, type PDFiumPage } from '@hyzyla/pdfium';
import { getDocumentProxy } from 'unpdf';
import { z } from 'zod';
import { numbered } from '../../../../shared/text.ts';
import { fitted, fromPixels, LONG_EDGE } from './pictures.ts';
import {
  by,
  LOCKED,
  MOST_PICTURES,
  remark,
  shifted,
  type LabelledPicture,
  type Picture,
  type Reading,
} from './reading.ts';

/** A scanned page may well have this much text: its number, or the scanner's stamp. */
const STAMP_CHARACTERS = 200;
/** What PDFium gives for a hyphen at the end of a line. */
const LINE_END_HYPHEN = /[\x02\ufffe]/g; // oxlint-disable-line no-control-regex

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

const Run = z.object({
  str: z.string().regex(/\S/),
  height: z.number(),
  transform: z.array(z.number()),
});
/** Raised text is smaller than this share of its line, and stands at least that much of it higher. */
const [RAISED_SIZE, RAISED_BY] = [0.9, 0.2];

/** The page's text has 10³ as 103, and a year with a footnote as a longer number. */
function raisedNumbers(items: unknown[]): string[] {
  const runs = items.flatMap((item) => Run.safeParse(item).data ?? []);
  return runs.flatMap(({ str, height, transform }, index) => {
    const base = runs[index - 1];
    const [number] = /[\d.,]{0,20}\d$/.exec(base?.str ?? '') ?? [];
    if (!base || !number || !/^[-−–+]?\d/.test(str)) return [];
    const rise = ((transform.at(-1) ?? 0) - (base.transform.at(-1) ?? 0)) / base.height;
    const isRaised = height < RAISED_SIZE * base.height && rise > RAISED_BY && rise < 1;
    return isRaised ? remark(`${number}${str} is ${number}${shifted(str, true)}`) : [];
  });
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
  const unseen: Record<'pictures' | 'lines and drawings', number[]> = {
    pictures: [],
    'lines and drawings': [],
  };
  for (const page of pdf.pages()) {
    const number = page.number + 1;
    const text = page.getText().replace(LINE_END_HYPHEN, '-\n').replace(/\r\n?/g, '\n').trim();
    const kinds = new Set(page.objects().map(({ type }) => type));
    const hasPictures = kinds.has('image') || kinds.has('form') || (text === '' && kinds.size > 0);
    const hasDrawings = kinds.has('path') || kinds.has('shading');
    const isScan = (hasPictures || hasDrawings) && text.length < STAMP_CHARACTERS;
    if (isScan && pictures.length < MOST_PICTURES)
      pictures.push({ ...(await render(page)), label: `page ${number}` });
    else if (hasPictures) unseen.pictures.push(number);
    else if (hasDrawings) unseen['lines and drawings'].push(number);

    const details = await annotated.getPage(number);
    const annotations: unknown[] = await details.getAnnotations();
    const lines = [
      text,
      ...new Set(raisedNumbers((await details.getTextContent()).items)),
      ...new Set(annotations.flatMap(remarksOn)),
      isScan && hasPictures && remark('this page is a picture'),
    ];
    texts.push(`[Page ${number}]\n${lines.filter(Boolean).join('\n')}\n`);
  }
  const left_out = Object.entries(unseen).flatMap(([what, pages]) =>
    pages.length > 0 ? `the ${what} on ${numbered('page', pages)}` : [],
  );
  return { pages: texts.length, text: texts.join('\n'), pictures, left_out };
}
