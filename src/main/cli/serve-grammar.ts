import type { Grammar } from './grammar.ts';

export const serveGrammar: Grammar = () => undefined;
