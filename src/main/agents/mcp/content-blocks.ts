// What a tool gives back. MCP and ACP describe it with the same blocks.
import { isUtf8 } from 'node:buffer';
import type { Attachment } from '../../../shared/log/content.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Masker } from '../../workspace/secrets/masker.ts';

export type Block =
  | { type: 'text'; text: string }
  | { type: 'image' | 'audio'; data: string; mimeType: string }
  | { type: 'resource_link'; uri: string; name: string }
  | {
      type: 'resource';
      resource: { uri: string; mimeType?: string | null } & ({ text: string } | { blob: string });
    };

export function textOf(block: Block): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[${block.name}](${block.uri})`;
  return block.type === 'resource' && 'text' in block.resource ? block.resource.text : '';
}

/** The bytes of a block that is not text, in base64. */
export function bytesOf(block: Block): string | undefined {
  if ('data' in block) return block.data;
  return block.type === 'resource' && 'blob' in block.resource ? block.resource.blob : undefined;
}

/** The blocks have no file names, so each is named for its type, such as `image.png`. */
async function keep(blobs: BlobStore, bytes: Buffer, type: Block['type']): Promise<Attachment> {
  const { attachBytes } = await import('../../store/media/attach.ts');
  const file = await attachBytes(blobs, { name: type, bytes });
  const extension = /^(?:image|audio)\/(\w+)$/.exec(file.media_type)?.[1];
  return extension ? { ...file, name: `${type}.${extension}` } : file;
}

/** A text file may come in base64 too. */
function withoutSecrets(bytes: Buffer, masker: Masker): Buffer {
  return isUtf8(bytes) ? Buffer.from(masker.mask(bytes.toString())) : bytes;
}

export async function readBlocks(blobs: BlobStore, blocks: Block[], masker: Masker) {
  const attachments: Attachment[] = [];
  for (const block of blocks) {
    const bytes = bytesOf(block);
    if (bytes !== undefined)
      attachments.push(await keep(blobs, withoutSecrets(Buffer.from(bytes, 'base64'), masker), block.type));
  }
  return {
    output: masker.mask(blocks.map(textOf).filter(Boolean).join('\n')),
    attachments: attachments.length > 0 ? attachments : undefined,
  };
}
