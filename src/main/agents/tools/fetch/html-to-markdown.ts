// A page's main part as Markdown. Nothing is judged to be "the article": that loses most of a reference page.
import Turndown from 'turndown';

/** As much of an element as the rules use. The main process is compiled without the DOM's types. */
interface Element {
  nodeName: string;
  textContent: string;
  getAttribute(name: string): string | null;
  closest(selector: string): Element | null | undefined;
  querySelector(selector: string): Element | null | undefined;
}

const UNREAD = /^(script|style|noscript|template|svg|canvas|iframe|nav|select)$/i;
const TABLE_PART = /^(table|thead|tbody|tfoot|tr|th|td)$/i;
/** What a Markdown table cannot hold. */
const BLOCKS = 'table, ul, ol, pre, blockquote, hr, h1, h2, h3, h4, h5, h6';
const MOST_SPANNED = 50;

function fenced(pre: Element): string {
  const code = pre.textContent.replace(/\n$/, '');
  const classes = [pre, pre.querySelector('code')].map((node) => node?.getAttribute('class') ?? '').join(' ');
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `\n\n${fence}${/\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? ''}\n${code}\n${fence}\n\n`;
}

function cell(content: string, node: Element): string {
  const text = content.trim().replace(/\s+/g, ' ').replaceAll('|', '\\|');
  const columns = Math.min(Math.max(Number(node.getAttribute('colspan')) || 1, 1), MOST_SPANNED);
  return ` ${text}${' |'.repeat(columns)}`;
}

/** Turndown's plugin for this takes minutes over a few thousand rows. The first row serves as the head. */
function table(content: string): string {
  const lines = content.split('\n').filter((line) => line.trim() !== '');
  const [head, ...rows] = lines.filter((line) => line.startsWith('|'));
  if (head === undefined) return content;
  const caption = lines.filter((line) => !line.startsWith('|'));
  const rule = `|${' --- |'.repeat(head.split(/(?<!\\)\|/).length - 2)}`;
  return `\n\n${caption.join('\n')}\n\n${[head, rule, ...rows].join('\n')}\n\n`.replace(/^\n+/, '\n\n');
}

/** Whether it is part of a table that only lays a page out. */
function layoutTest(): (node: Element) => boolean {
  const known = new Map<Element, boolean>();
  return (node) => {
    const holder = TABLE_PART.test(node.nodeName) && node.closest('table');
    if (holder && !known.has(holder)) known.set(holder, !!holder.querySelector(BLOCKS));
    return !!holder && known.get(holder) === true;
  };
}

export function htmlToMarkdown(html: string, url: string): string {
  let [title, base] = ['', url];
  const mains: string[] = [];
  const turndown = new Turndown({ headingStyle: 'atx', bulletListMarker: '-' });
  // It is read by a model and never rendered, so `snake_case` should stay as it is written.
  turndown.escape = (text) => text;

  /** A later rule comes before an earlier one. */
  function rule(
    when: string | ((node: Element) => boolean),
    give: (content: string, node: Element) => string,
  ) {
    const filter = (node: Element) => (typeof when === 'string' ? node.nodeName === when : when(node));
    turndown.addRule(String(when), { filter, replacement: give });
  }
  /** Undefined for what cannot be fetched, or is on this very page. */
  function linkOf(given: string | null): string | undefined {
    const target = given === null || given.startsWith('#') ? null : URL.parse(given, base);
    return target && /^(https?|mailto):$/.test(target.protocol) ? target.href : undefined;
  }

  rule('DEL', (content) => `~~${content}~~`);
  rule('TH', cell);
  rule('TD', cell);
  rule('TR', (content) => `\n|${content}\n`);
  rule('TABLE', table);
  rule(layoutTest(), (content) => `\n\n${content}\n\n`);
  rule('PRE', (_content, node) => fenced(node));
  rule('A', (content, node) => {
    const [target, text] = [linkOf(node.getAttribute('href')), content.trim()];
    return target && text ? `[${text.replace(/\s*\n\s*/g, ' ')}](${target})` : content;
  });
  rule('IMG', (_content, node) => {
    const alt = node.getAttribute('alt')?.trim();
    return alt ? `![${alt}](${linkOf(node.getAttribute('src')) ?? ''})` : '';
  });
  rule('BASE', (_content, node) => {
    base = linkOf(node.getAttribute('href')) ?? base;
    return '';
  });
  rule('TITLE', (content) => {
    title ||= content.trim();
    return '';
  });
  const isMain = (node: Element) => node.nodeName === 'MAIN' || node.getAttribute('role') === 'main';
  rule(isMain, (content) => {
    mains.push(content.trim());
    return `\n\n${content}\n\n`;
  });
  rule(
    (node) => UNREAD.test(node.nodeName),
    () => '',
  );

  const whole = turndown.turndown(html);
  const body = mains.reduce((longest, main) => (main.length > longest.length ? main : longest), '') || whole;
  return title && !body.startsWith('# ') ? `# ${title}\n\n${body}`.trim() : body;
}
