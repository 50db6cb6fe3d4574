// A version, date, time or address is made of numbers that are each in most messages, so neighbours count as a word.
import type { Clue } from './words.ts';

const PAIR = /(?<!\d)\d{1,10}(?=([-.:/]\d{1,10}))/g;

/** `1.20.3` gives `1.20` and `20.3`. In a term, the last may be the beginning of a longer one. */
export const numberPairsOf = (text: string): Clue[] =>
  Array.from(text.matchAll(PAIR), ({ 0: first, 1: rest = '', index }) => {
    const word = first + rest;
    return { word, whole: index + word.length < text.length };
  });
