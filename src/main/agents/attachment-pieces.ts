// An attachment's content as any agent is given it. The window shows these same pieces.
import type { Piece } from '../../shared/ipc/attachment-calls.ts';
import type { FileAttachment, ModelImage } from '../../shared/log/content.ts';
import { countOf } from '../../shared/text.ts';

const MOST_NAMED = 4;

export const note = (text: string): Piece => ({ type: 'text', text: `[${text.toWellFormed()}]\n` });

export const enclosed = (name: string, text: string): string =>
  `<attachment name=${JSON.stringify(name)}>\n${text}\n</attachment>\n`;

/** No provider shows a model the name that an image is sent under, so a line before it gives that. */
function named(name: string, { hash, media_type, width, height }: ModelImage): Piece[] {
  return [
    note(`Image: ${name}`),
    { type: 'file', name: name.toWellFormed(), hash, media_type, width, height },
  ];
}

/** The first `count` of its pictures. With none of those, an image goes as its one copy. */
export function picturePieces({ name, image, pictures = [] }: FileAttachment, count: number): Piece[] {
  if (image && count === 0) return named(name, image);
  return pictures.slice(0, count).flatMap((picture) => named(`${name}, ${picture.label}`, picture));
}

/** What the file holds beyond its text and the first `count` of its pictures, if anything. */
export function omissionsOf({ name, pictures = [], left_out = [] }: FileAttachment, count: number): string[] {
  const labels = pictures.slice(count).map(({ label }) => label);
  const which = labels.length > MOST_NAMED ? [labels[0], '…', labels.at(-1)] : labels;
  const unsent = labels.length > 0 ? [`${countOf(labels.length, 'picture')} (${which.join(', ')})`] : [];
  const all = [...unsent, ...left_out];
  return all.length > 0 ? [`Left out of ${name}: ${all.join('; ')}.`] : [];
}
