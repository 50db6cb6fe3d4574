import type { Grammar } from './grammar.ts';

export const searchGrammar: Grammar = () => undefined;
