import { createBirpc } from 'birpc';
import {
  createCssVariablesTheme,
  createHighlighterCoreSync,
  type GrammarState,
  type ThemedToken,
} from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { bundledLanguagesInfo } from 'shiki/langs';
import type { ColoredChunk, Span } from './code.logic.ts';

const PLAIN = 'var(--code-foreground)';

const shiki = createHighlighterCoreSync({
  engine: createJavaScriptRegexEngine({ forgiving: true }),
  themes: [createCssVariablesTheme({ name: 'clew', variablePrefix: '--code-' })],
  langs: [],
});

const MOST_RESUME_POINTS = 16;

/** The grammar's state before the chunks coloured last, newest first. A streaming block or a diff goes on from there. */
const resumePoints: { lang: string; before: string; state: GrammarState | undefined }[] = [];

const toSpans = (line: ThemedToken[]): Span[] => [
  ...line.map(({ content, color }): Span => (color === PLAIN ? [content] : [content, color])),
  ['\n'],
];

function tokenize(lines: string, lang: string, grammarState?: GrammarState) {
  return shiki.codeToTokens(lines.slice(0, -1), {
    lang,
    theme: 'clew',
    grammarState,
    tokenizeMaxLineLength: 1000,
    // A language's first line also compiles its grammar. On a busy machine the usual 500 ms leaves it plain.
    tokenizeTimeLimit: 5000,
  });
}

function stateAfter(before: string, lang: string): GrammarState | undefined {
  const [nearest] = resumePoints
    .filter((point) => point.lang === lang && before.startsWith(point.before))
    .sort((a, b) => b.before.length - a.before.length);
  const rest = before.slice(nearest?.before.length);
  return rest === '' ? nearest?.state : tokenize(rest, lang, nearest?.state).grammarState;
}

const highlighter = {
  async colorize(language: string, before: string, chunks: string[]): Promise<ColoredChunk[]> {
    const grammar = bundledLanguagesInfo.find(
      ({ id, aliases }) => id === language || aliases?.includes(language),
    );
    if (!grammar) return [];
    const lang = grammar.id;
    if (!shiki.getLoadedLanguages().includes(lang)) await shiki.loadLanguage(grammar.import);

    let at = { lang, before, state: stateAfter(before, lang) };
    return chunks.map((text) => {
      resumePoints.unshift(at);
      resumePoints.splice(MOST_RESUME_POINTS);
      const { tokens, grammarState } = tokenize(text, lang, at.state);
      at = { lang, before: at.before + text, state: grammarState };
      return { text, spans: tokens.flatMap(toSpans) };
    });
  },
};

export type Highlighter = typeof highlighter;

createBirpc(highlighter, {
  post: (message) => postMessage(message),
  on: (receive) => addEventListener('message', ({ data }) => receive(data)),
});
