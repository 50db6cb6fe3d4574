// An attachment as parts of a message.
import type { LanguageModelV4FilePart, LanguageModelV4TextPart } from '@ai-sdk/provider';
import type { Attachment, FileAttachment } from '../../../shared/log/content.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Form } from './attachment-forms.ts';

export type Part = LanguageModelV4TextPart | LanguageModelV4FilePart;

const note = (text: string): Part => ({ type: 'text', text: `[${text.toWellFormed()}]\n` });
const leftOut = ({ name }: Attachment, why: string) => note(`${name} is left out: ${why}.`);

function reference(file: FileAttachment, hasTools: boolean): Part {
  if (file.problem) return leftOut(file, file.problem);
  if (!hasTools) return leftOut(file, 'it cannot be shown here');
  const facts = `${file.media_type}, ${file.size} bytes, id ${file.hash}`;
  return note(
    `${file.name} is attached (${facts}). Its content is not shown here; read_attachment can read it.`,
  );
}

export function attachmentParts(
  attachment: Attachment,
  form: Form,
  hasTools: boolean,
  blobs: BlobStore,
): Part[] {
  if (attachment.kind === 'folder') return [note(`The user points to the folder ${attachment.path}`)];
  if (form === 'unseen') return [leftOut(attachment, 'this model does not take images')];
  if (form === 'reference') return [reference(attachment, hasTools)];

  const { name, image, text } = attachment;
  const data = blobs.read(
    (form === 'image' ? image : form === 'text' ? text : undefined)?.hash ?? attachment.hash,
  );
  if (!data) return [leftOut(attachment, 'its stored copy is missing')];
  if (form === 'text')
    return [
      {
        type: 'text',
        text: `<attachment name=${JSON.stringify(name)}>\n${data.toString()}\n</attachment>\n`,
      },
    ];
  const mediaType = image?.media_type ?? attachment.media_type;
  return [{ type: 'file', mediaType, filename: name.toWellFormed(), data: { type: 'data', data } }];
}
