// A thread as one page that runs nothing and loads nothing.
import { escapeUTF8 as escape } from 'entities';
import { directionOf } from '../../../shared/direction.ts';
import { KIB } from '../../../shared/limits.ts';
import type { Attachment } from '../../../shared/log/content.ts';
import type { Thread } from '../../../shared/thread.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { PAGE_STYLE } from './page-style.ts';
import { hasFormula, replyHtml } from './reply-html.ts';
import { utcTime, type Section } from './sections.ts';

const POLICY =
  "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const BATCH_CHARACTERS = 64 * KIB;

function attached(blobs: BlobStore, attachment: Attachment): string {
  const name = escape(attachment.name);
  const image = attachment.kind === 'file' ? attachment.image : undefined;
  const data = image && blobs.read(image.hash)?.toString('base64');
  return image && data
    ? `<img alt="${name}" src="data:${image.media_type};base64,${data}">\n`
    : `<p class="remark">Attached: ${name}</p>\n`;
}

async function* write(blobs: BlobStore, section: Section): AsyncGenerator<string> {
  switch (section.kind) {
    case 'speaker':
      yield `<h2 class="speaker">${section.name} <small>${escape(section.detail)}</small></h2>\n`;
      return;
    case 'prompt':
    case 'remark':
      yield `<p class="${section.kind}" dir="${directionOf(section.text)}">${escape(section.text)}</p>\n`;
      return;
    case 'reply':
      yield `<div class="reply">${await replyHtml(section.text)}</div>
`;
      return;
    case 'verbatim':
      yield `<details${section.folded ? '' : ' open'}><summary>${escape(section.label)}</summary><pre>\n`;
      for (const stretch of section.text()) yield escape(stretch);
      yield '</pre></details>\n';
      return;
    case 'attachment':
      yield attached(blobs, section.attachment);
      return;
  }
}

export async function* toHtml(
  thread: Thread,
  sections: Iterable<Section>,
  blobs: BlobStore,
): AsyncGenerator<Buffer> {
  let batch = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(thread.title)}</title>
<style>${PAGE_STYLE}</style>
<main>
<header><h1 dir="${directionOf(thread.title)}">${escape(thread.title)}</h1><p class="remark">${utcTime(thread.created_at)}</p></header>
`;
  let hasFormulas = false;
  for (const section of sections) {
    for await (const piece of write(blobs, section)) {
      hasFormulas ||= hasFormula(piece);
      batch += piece;
      if (batch.length < BATCH_CHARACTERS) continue;
      yield Buffer.from(batch);
      batch = '';
    }
  }
  const style = hasFormulas ? `<style>${(await import('./formula-style.ts')).FORMULA_STYLE}</style>\n` : '';
  yield Buffer.from(`${batch}</main>\n${style}</html>\n`);
}
