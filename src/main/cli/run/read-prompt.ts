// What `clew run` is given to send: its text, and the files to attach.
import { resolve } from 'node:path';
import { isEncodingOpen } from '../../../shared/encodings.ts';
import { ClewError } from '../../../shared/errors.ts';
import { MIB, PROMPT_BYTES } from '../../../shared/limits.ts';
import type { Attachment } from '../../../shared/log/content.ts';
import type { TurnOptions } from '../../../shared/prompt.ts';
import { decodeText } from '../../disk/text.ts';
import type { Home } from '../../home/open-home.ts';
import { tell, UsageError } from '../terminal.ts';

export async function attach(
  home: Home,
  { attach: paths, encoding }: { attach: string[]; encoding?: string },
  options: TurnOptions,
): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for (const path of paths) {
    const file = await home.media.attachPath({ token: path, path: resolve(path) });
    const isReread = encoding !== undefined && file.kind === 'file' && isEncodingOpen(file);
    attachments.push(isReread ? await home.media.reread({ file, encoding }) : file);
  }
  if (attachments.length > 0 && options.agent !== 'shell') {
    const { attachmentWarnings } = await import('../../conversation/attachment-check.ts');
    for (const { message } of await attachmentWarnings(home, options, attachments)) tell(message);
  }
  if (attachments.some((file) => file.kind === 'file' && file.encoding?.guessed))
    tell('If that is wrong, name the encoding with --encoding.');
  return attachments;
}

export async function readStdin(argument: '-' | undefined): Promise<string> {
  if (argument === undefined && process.stdin.isTTY)
    throw new UsageError('Give a message, or "-" to type one.');
  const chunks: Buffer[] = [];
  let size = 0;
  const input: AsyncIterable<Buffer> = process.stdin;
  for await (const chunk of input) {
    chunks.push(chunk);
    if ((size += chunk.length) > PROMPT_BYTES)
      throw new ClewError('too_large', `A message holds at most ${PROMPT_BYTES / MIB} MiB.`);
  }
  return decodeText(Buffer.concat(chunks)).replaceAll('\r\n', '\n').replace(/\n$/, '');
}
