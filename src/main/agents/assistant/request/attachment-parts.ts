// An attachment as parts of a message.
import type { LanguageModelV4FilePart, LanguageModelV4TextPart } from '@ai-sdk/provider';
import type { Piece } from '../../../../shared/ipc/attachment-calls.ts';
import type { Attachment, FileAttachment } from '../../../../shared/log/content.ts';
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import { enclosed, note, omissionsOf, picturePieces } from '../../attachment-pieces.ts';
import type { ContextBudget, Sending } from '../context/attachment-forms.ts';

export type Part = LanguageModelV4TextPart | LanguageModelV4FilePart;

const MISSING = 'its stored copy is missing';

const leftOut = ({ name }: Attachment, why: string) => note(`${name} is left out: ${why}.`);

/** The same file may be in a thread twice, read in two encodings. */
const idOf = ({ hash, text, encoding }: FileAttachment) => (encoding && text ? text.hash : hash);

/** Says how to get the pictures that are not sent, to a model that can. */
function pictureHint(file: FileAttachment, sent: number, { tools, images }: ContextBudget): Piece[] {
  const count = file.pictures?.length ?? 0;
  return tools && images && sent < count
    ? [note(`read_attachment shows its pictures ${sent + 1} to ${count}, by the id ${idOf(file)}.`)]
    : [];
}

function reference(file: FileAttachment, budget: ContextBudget): Piece[] {
  if (file.problem) return [leftOut(file, file.problem)];
  if (!budget.tools) return [leftOut(file, 'it cannot be shown here')];
  const facts = `${file.media_type}, ${file.size} bytes, id ${idOf(file)}`;
  return [
    note(`${file.name} is attached (${facts}). Its content is not shown here; read_attachment can read it.`),
    ...omissionsOf(file, Infinity).map(note),
    ...pictureHint(file, 0, budget),
  ];
}

export function attachmentPieces(
  file: Attachment,
  { form, pictures }: Sending,
  budget: ContextBudget,
  blobs: BlobStore,
): Piece[] {
  if (file.kind === 'folder') return [note(`The user points to the folder ${file.path}`)];
  if (form === 'unseen') return [leftOut(file, 'this model does not take images')];
  if (form === 'reference') return reference(file, budget);
  const { name, hash, media_type } = file;
  if (form === 'pdf') return [{ type: 'file', name: name.toWellFormed(), hash, media_type }];
  const rest = [
    ...picturePieces(file, pictures),
    ...omissionsOf(file, pictures).map(note),
    ...pictureHint(file, pictures, budget),
  ];
  if (!file.text) return rest;
  const text = blobs.readText(file.text.hash);
  return text === undefined
    ? [leftOut(file, MISSING)]
    : [{ type: 'text', text: enclosed(name, text) }, ...rest];
}

export function toPart(piece: Piece, blobs: BlobStore): Part {
  if (piece.type === 'text') return piece;
  const data = blobs.read(piece.hash);
  if (!data) return { type: 'text', text: `[${piece.name} is left out: ${MISSING}.]\n` };
  return { type: 'file', mediaType: piece.media_type, filename: piece.name, data: { type: 'data', data } };
}
