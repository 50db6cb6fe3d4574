import type { Code } from './tree.ts';

export const PICTURE_LANGUAGES = ['mermaid', 'svg'] as const;

export type PictureCode = Code & { language: (typeof PICTURE_LANGUAGES)[number] };

export interface Picture {
  bytes: Uint8Array<ArrayBuffer>;
  media_type: 'image/svg+xml' | 'image/png';
  /** In CSS pixels. */
  width: number;
  height: number;
}

/** A block is drawn once it is whole. */
export const isPicture = (code: Code): code is PictureCode =>
  !code.growing && PICTURE_LANGUAGES.some((language) => language === code.language);

/** An SVG that was written for an HTML page names no namespace, and a file must. */
export const svgAddress = (svg: string): string =>
  `data:image/svg+xml,${encodeURIComponent(
    svg
      .trim()
      .toWellFormed()
      .replace(/<svg(?=[\s>])[^<>]*/, (tag) =>
        /\sxmlns\s*=/.test(tag) ? tag : tag.replace('<svg', '<svg xmlns="http://www.w3.org/2000/svg"'),
      ),
  )}`;
