// A reply as HTML, from the same tree that the window draws.
import { escapeUTF8 as escape } from 'entities';
import { renderToString } from 'katex';
import { failedWith } from '../../../shared/errors.ts';
import { directionOfBlock, indentOf } from '../../../shared/markdown/layout.ts';
import { isWebLink } from '../../../shared/markdown/links.ts';
import { isPicture, svgAddress, type PictureCode } from '../../../shared/markdown/pictures.ts';
import { parseMarkdown } from '../../../shared/markdown/streaming.ts';
import type { Block, Code, Inline, Item, Maths, Table } from '../../../shared/markdown/tree.ts';
import { katexInput } from '../../../shared/markdown/typesetting.ts';

type Attributes = Record<string, string | undefined>;

const tag = (name: string, attributes: Attributes) =>
  `<${name}${Object.entries(attributes)
    .map(([key, value]) => (value === undefined ? '' : ` ${key}="${escape(value)}"`))
    .join('')}>`;

const element = (name: string, attributes: Attributes, html: string) =>
  `${tag(name, attributes)}${html}</${name}>`;

/** Whether the page will need formula-style.ts. */
export const hasFormula = (html: string): boolean => html.includes('<span class="katex">');

function formula(maths: Maths): string {
  try {
    const [tex, options] = katexInput(maths);
    return element(
      'span',
      { dir: 'ltr', class: maths.display ? 'display' : undefined },
      renderToString(tex, options),
    );
  } catch {
    return element('span', { dir: 'ltr' }, escape(maths.source));
  }
}

function inline(node: Inline): string {
  if (typeof node === 'string') return escape(node);
  if (node.type === 'maths') return formula(node);
  if (node.type === 'code') return element('code', { dir: 'ltr' }, escape(node.text));
  const html = inlines(node.children);
  if (!('href' in node)) return element(node.type, {}, html);
  const { href, type } = node;
  const dir = node.children[0] === href ? 'ltr' : undefined;
  const kind = type === 'image' ? 'image' : undefined;
  return isWebLink(href)
    ? element('a', { href, rel: 'noreferrer', class: kind, dir }, html)
    : element('span', { title: href, class: kind }, html);
}

const inlines = (nodes: Inline[]) => nodes.map(inline).join('');

function table(block: Table): string {
  const row = (name: 'th' | 'td', cells: Inline[][]) =>
    `<tr>${cells
      .map((children, index) => {
        const dir = directionOfBlock({ type: 'paragraph', children });
        return element(name, { align: block.align[index], dir }, inlines(children));
      })
      .join('')}</tr>`;
  const rows = [row('th', block.header), ...block.rows.map((cells) => row('td', cells))];
  return element('table', { dir: directionOfBlock(block) }, rows.join('\n'));
}

/** Undefined for a diagram that Mermaid refuses. */
async function picture({ language, text }: PictureCode): Promise<string | undefined> {
  if (language === 'svg') return tag('img', { class: 'svg', alt: 'SVG picture', src: svgAddress(text) });
  const diagrams = new (await import('../diagrams.ts')).Diagrams();
  try {
    const [light, dark] = [await diagrams.draw(text, false), await diagrams.draw(text, true)];
    const address = ({ bytes }: typeof light) => svgAddress(new TextDecoder().decode(bytes));
    const source = tag('source', { media: '(prefers-color-scheme: dark)', srcset: address(dark) });
    const image = tag('img', { alt: 'Mermaid diagram', width: String(light.width), src: address(light) });
    return element('picture', {}, source + image);
  } catch (error) {
    if (failedWith(error, 'invalid')) return undefined;
    throw error;
  }
}

async function code(block: Code): Promise<string> {
  const lines = `<pre dir="ltr"><code>${escape(block.text)}</code></pre>`;
  const drawn = isPicture(block) && (await picture(block));
  if (drawn) return `${drawn}<details><summary>${escape(block.info || 'svg')}</summary>${lines}</details>`;
  return block.info ? `<p class="remark">${escape(block.info)}</p>${lines}` : lines;
}

async function item({ marker, checked, blocks: content }: Item): Promise<string> {
  return element('li', { 'data-marker': marker, 'data-checked': checked?.toString() }, await blocks(content));
}

async function block(node: Block): Promise<string> {
  const dir = directionOfBlock(node);
  switch (node.type) {
    case 'paragraph':
      return element('p', { dir }, inlines(node.children));
    case 'verbatim':
      return element('p', { dir: 'auto' }, escape(node.text));
    case 'heading':
      return element(`h${node.depth}`, { dir }, inlines(node.children));
    case 'quote':
      return element('blockquote', { dir }, await blocks(node.blocks));
    case 'list': {
      const attributes = {
        dir,
        'data-marker': node.items[0]?.marker,
        style: `padding-inline-start: ${indentOf(node)}`,
      };
      return element(
        node.ordered ? 'ol' : 'ul',
        attributes,
        (await Promise.all(node.items.map(item))).join('\n'),
      );
    }
    case 'table':
      return table(node);
    case 'code':
      return code(node);
    case 'rule':
      return '<hr>';
  }
}

const blocks = async (nodes: Block[]) => (await Promise.all(nodes.map(block))).join('\n');

export const replyHtml = (text: string): Promise<string> => blocks(parseMarkdown(text));
