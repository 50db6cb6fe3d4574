// A thread as Markdown. Whatever a viewer might run, load or read past the end of is escaped or fenced.
import type { Thread } from '../../../shared/thread.ts';
import { utcTime, type Section, type TextChunks } from './sections.ts';
import { strictMarkdown } from './strict-markdown.ts';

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

function* write(section: Section): Generator<string> {
  switch (section.kind) {
    case 'speaker':
      yield `## ${[section.name, plain(section.detail)].filter(Boolean).join(' · ')}\n\n`;
      return;
    case 'prompt':
    case 'reply':
      yield `${strictMarkdown(section.text)}\n\n`;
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
