// A thread as one page that runs nothing and loads nothing.
import { escapeUTF8 as escape } from 'entities';
import { Marked } from 'marked';
import type { Attachment } from '../../../shared/log/content.ts';
import type { Thread } from '../../../shared/thread.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { PAGE_STYLE } from './page-style.ts';
import { isWebLink, readMarkdown } from './read-markdown.ts';
import { utcTime, type Section } from './sections.ts';

const POLICY =
  "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const linkTo = (href: string, label: string) =>
  isWebLink(href) ? `<a href="${escape(href)}" rel="noreferrer">${label}</a>` : `${label} (${escape(href)})`;

const marked = new Marked({
  // Disabling these two tokenizers makes HTML in a message plain text.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    link({ href, tokens }) {
      return linkTo(href, this.parser.parseInline(tokens));
    },
    image: ({ href, text }) => linkTo(href, escape(`Image: ${text || href}`)),
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
  },
});

function attached(blobs: BlobStore, attachment: Attachment): string {
  const name = escape(attachment.name);
  const image = attachment.kind === 'file' ? attachment.image : undefined;
  const data = image && blobs.read(image.hash)?.toString('base64');
  return image && data
    ? `<img alt="${name}" src="data:${image.media_type};base64,${data}">\n`
    : `<p class="remark">Attached: ${name}</p>\n`;
}

function* write(blobs: BlobStore, section: Section): Generator<string> {
  switch (section.kind) {
    case 'speaker':
      yield `<h2 class="speaker">${section.name} <small>${escape(section.detail)}</small></h2>\n`;
      return;
    case 'prompt':
    case 'remark':
      yield `<p class="${section.kind}" dir="auto">${escape(section.text)}</p>\n`;
      return;
    case 'reply': {
      const blocks = readMarkdown(marked, section.text);
      yield `<div dir="auto">${blocks ? marked.parser(blocks) : `<pre>\n${escape(section.text)}</pre>`}</div>\n`;
      return;
    }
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

export function* toHtml(thread: Thread, sections: Iterable<Section>, blobs: BlobStore): Generator<string> {
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(thread.title)}</title>
<style>${PAGE_STYLE}</style>
<main>
<header><h1>${escape(thread.title)}</h1><p class="remark">${utcTime(thread.created_at)}</p></header>
`;
  for (const section of sections) yield* write(blobs, section);
  yield '</main>\n</html>\n';
}
