// Small documents and pictures, made from nothing.
import { Transformer } from '@napi-rs/image';

/** A picture of one pixel, spread over the page. */
const SCAN = 'q 400 0 0 100 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /RGB ID ABC EI Q ';

type Page = string | { text?: string; scan?: boolean; annotations?: string };

/** A PDF with one line on each page. `locked` gives it an encryption dictionary that no empty password opens. */
export function pdfOf(pages: Page[], { locked = false } = {}): Buffer {
  const kids = pages.map((_, index) => `${4 + 2 * index} 0 R`).join(' ');
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Kids[${kids}]/Count ${pages.length}>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    ...pages.flatMap((page, index) => {
      const { text, scan, annotations = '' } = typeof page === 'string' ? { text: page } : page;
      const content = (scan ? SCAN : '') + (text ? `BT /F 12 Tf 20 50 Td (${text}) Tj ET` : '');
      return [
        `<</Type/Page/Parent 2 0 R/Annots[${annotations}]/MediaBox[0 0 400 100]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * index} 0 R>>`,
        `<</Length ${content.length}>>stream\n${content}\nendstream`,
      ];
    }),
  ];
  let body = '%PDF-1.4\n';
  const offsets = objects.map((object, index) => {
    const offset = body.length;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, '0')} 00000 n \n`;
  });
  const lock = locked
    ? `/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${'1a'.repeat(32)}>/U<${'2b'.repeat(32)}>>>`
    : '';
  const table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${offsets.join('')}`;
  return Buffer.from(
    `${body}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R${lock}>>\nstartxref\n${body.length}\n%%EOF`,
  );
}

export const picture = (width: number, height: number) =>
  Transformer.fromRgbaPixels(
    Buffer.alloc(width * height * 4, Buffer.from([40, 90, 200, 255])),
    width,
    height,
  );

/** A JPEG as a phone held upright saves it: on its side, with an Exif note to turn it. */
export async function sidewaysJpeg(width: number, height: number): Promise<Buffer> {
  const jpeg = await picture(width, height).jpeg(80);
  const exif = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010006000000000000', 'hex');
  return Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]);
}
