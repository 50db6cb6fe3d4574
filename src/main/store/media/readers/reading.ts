// What a reader makes of a file, and the limits that all readers keep to.
import { MIB } from '../../../../shared/limits.ts';
import type { FileAttachment, ModelImage } from '../../../../shared/log/content.ts';

/** Most readers need the whole file in memory. */
export const READ_WHOLE_BYTES = 100 * MIB;
export const UNPACKED_BYTES = 500 * MIB;
export const MOST_PICTURES = 40;

export interface Job {
  path: string;
  size: number;
  /** The media type, as judged by the content. */
  type: string;
}

export interface Picture extends Omit<ModelImage, 'hash' | 'size'> {
  bytes: Uint8Array;
}

export type LabelledPicture = Picture & { label: string };

/** An attachment's forms, before they are stored. */
export interface Reading extends Pick<FileAttachment, 'pages' | 'left_out' | 'problem'> {
  text?: string;
  image?: Picture;
  pictures?: LabelledPicture[];
}

export const LOCKED: Reading = { problem: 'it is protected by a password' };

/** Marks what is about a document's text, and no part of it. */
export const remark = (text: string): string => `{${text}}`;

export const oneLine = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' / ');

export const by = (what: string, author: string | null | undefined): string =>
  author ? `${what} by ${author}` : what;

/** Text that is raised or lowered, as TeX writes it. */
export const shifted = (text: string, isRaised: boolean): string =>
  text.trim() === '' ? text : `${isRaised ? '^' : '_'}{${text}}`;
