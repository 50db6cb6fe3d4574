import { extractText, getDocumentProxy } from 'unpdf';
import type { FileAttachment } from '../../../shared/log/content.ts';
import type { BlobStore } from '../blobs/blob-store.ts';

export async function readPdf(
  blobs: BlobStore,
  bytes: Buffer,
): Promise<Pick<FileAttachment, 'text' | 'pages' | 'problem'>> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: unknown) => {
    if (error instanceof Error && error.name === 'PasswordException') return undefined;
    throw error;
  });
  if (!pdf) return { problem: 'it is protected by a password' };
  try {
    if (pdf.numPages === 0) return { problem: 'it has no pages' };
    const { text: pages } = await extractText(pdf);
    // A scanned document has pages but no text.
    if (pages.every((page) => page.trim() === '')) return { pages: pages.length };
    const text = pages.map((page, index) => `[Page ${index + 1}]\n${page}\n`).join('\n');
    return { pages: pages.length, text: await blobs.put(Buffer.from(text)) };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
