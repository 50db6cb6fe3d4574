// A thread as Markdown. Whatever a viewer might run, load or read past the end of goes in a code fence.
import { Marked, type Token } from 'marked';
import type { Thread } from '../../../shared/thread.ts';
import { isWebLink, readMarkdown } from './read-markdown.ts';
import { utcTime, type Section, type TextChunks } from './sections.ts';

const marked = new Marked();

const plain = (text: string) => text.replace(/[\r\n]+/g, ' ').replace(/[\\`*_[\]<>&#~|$]/g, '\\$&');

function* fenced(text: TextChunks): Generator<string> {
  let [longest, run] = [2, 0];
  for (const stretch of text()) {
    // A run of backticks may continue from one chunk into the next.
    let carried = run;
    run = 0;
    for (const { 0: ticks, index } of stretch.matchAll(/`+/g)) {
      const length = ticks.length + (index === 0 ? carried : 0);
      longest = Math.max(longest, length);
      run = index + ticks.length === stretch.length ? length : 0;
      carried = 0;
    }
  }
  const fence = '`'.repeat(longest + 1);
  let last = '\n';
  yield `${fence}\n`;
  for (const stretch of text()) {
    last = stretch.at(-1) ?? last;
    yield stretch;
  }
  yield `${last === '\n' ? '' : '\n'}${fence}\n\n`;
}

function isOpenFence({ type, raw }: Token): boolean {
  const [, fence] = type === 'code' ? (/^ {0,3}(`{3,}|~{3,})/.exec(raw) ?? []) : [];
  const lines = raw.trimEnd().split('\n');
  const closing = lines.length > 1 ? /^ {0,3}(`+|~+)$/.exec(lines.at(-1) ?? '')?.[1] : undefined;
  return fence !== undefined && !closing?.startsWith(fence);
}

function isLive(token: Token): boolean {
  if (token.type === 'html' || token.type === 'image') return true;
  if (token.type === 'link' || token.type === 'def')
    return /^[^/]*[:&]/.test(String(token.href)) && !isWebLink(String(token.href));
  // Another message could define the image, and another parser could see a tag where this one does not.
  return token.type === 'text' && !('tokens' in token && token.tokens) && /!\[|<[a-z!?/]/i.test(token.raw);
}

function* prose(text: string): Generator<string> {
  const blocks = readMarkdown(marked, text);
  if (!blocks) yield* fenced(() => [text]);
  for (const block of blocks?.filter(({ type }) => type !== 'space') ?? []) {
    const tokens: Token[] = [];
    void marked.walkTokens([block], (token) => void tokens.push(token));
    if (isOpenFence(block) || tokens.some(isLive)) yield* fenced(() => [block.raw.trimEnd()]);
    else yield `${block.raw.trimEnd()}\n\n`;
  }
}

function* write(section: Section): Generator<string> {
  switch (section.kind) {
    case 'speaker':
      yield `## ${[section.name, plain(section.detail)].filter(Boolean).join(' · ')}\n\n`;
      return;
    case 'prompt':
    case 'reply':
      yield* prose(section.text);
      return;
    case 'remark':
      yield `${section.text
        .trim()
        .split('\n')
        .map((line) => `> ${plain(line)}`.trimEnd())
        .join('\n')}\n\n`;
      return;
    case 'verbatim':
      yield `**${plain(section.label)}**\n\n`;
      yield* fenced(section.text);
      return;
    case 'attachment':
      yield `Attached: ${plain(section.attachment.name)}\n\n`;
      return;
  }
}

export function* toMarkdown(thread: Thread, sections: Iterable<Section>): Generator<string> {
  yield `# ${plain(thread.title)}\n\n${utcTime(thread.created_at)}\n\n`;
  for (const section of sections) yield* write(section);
}
