import type { Grammar } from './grammar.ts';

export const transferGrammar: Grammar = () => undefined;
