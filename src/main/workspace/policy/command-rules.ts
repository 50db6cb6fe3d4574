// Matches Bash rules. One that allows takes a command at its word, and one that restricts looks behind it.
import type { Runs } from './indirect-runs.ts';
import { programOf, spellingsOf, type Invocation, type ShellWord } from './shell-command.ts';
import { matchesWildcard } from './wildcard.ts';

export type Match = 'yes' | 'maybe' | 'no';

/** They only watch over the program that follows. */
const SUPERVISOR = /^(timeout \d[\d.]*[smhd]?|nice( -n -?\d+)?|nohup|stdbuf( -[ioe]\w+)+) /;
const FIND_ACTION = /^-(exec|execdir|ok|okdir|delete|fprint\w*|fls)$/;

/** `npm test *` covers `npm test` alone too. */
const matches = (pattern: string, text: string) =>
  matchesWildcard(pattern, text) || (pattern.endsWith(' *') && matchesWildcard(pattern.slice(0, -2), text));

export function supervised({ assignments, words }: Invocation): Invocation {
  const supervisor = SUPERVISOR.exec(spellingsOf(words).at(-1) ?? '')?.[0] ?? '';
  return { assignments, words: words.slice(supervisor.split(' ').length - 1) };
}

/** The variables that are set for it count, since `NODE_OPTIONS=… npm test` can run anything. */
export function allows(pattern: string, invocation: Invocation): boolean {
  return [invocation, supervised(invocation)].some(({ assignments, words }) => {
    const acts = programOf(words) === 'find' && words.some(({ value }) => FIND_ACTION.test(value ?? ''));
    return spellingsOf(words, assignments).some((text) => (acts ? text === pattern : matches(pattern, text)));
  });
}

export function restricts(pattern: string, text: string, { candidates, opaque }: Runs): Match {
  const spellings = [text.trim(), ...candidates.flatMap((words) => spellingsOf(words))];
  if (spellings.some((spelling) => matches(pattern, spelling))) return 'yes';
  return opaque || candidates.some((words) => couldMatch(pattern, words)) ? 'maybe' : 'no';
}

function couldMatch(pattern: string, words: ShellWord[]): boolean {
  const [start = ''] = pattern.split('*');
  const unknown = words.findIndex(({ value }) => value === null);
  if (unknown > 0) {
    const known = `${spellingsOf(words.slice(0, unknown)).at(-1) ?? ''} `;
    if (start.startsWith(known) || (pattern.includes('*') && known.startsWith(start))) return true;
  }
  // Options may come in any order: `git push origin --force`, or `rm -f -r`.
  const [program, ...wanted] = start.trim().split(/\s+/);
  if (program !== programOf(words) || !wanted.some((word) => word.startsWith('-'))) return false;
  const given = new Set(words.flatMap(({ value }) => lettersOf(value ?? '')));
  return wanted.flatMap(lettersOf).every((word) => given.has(word));
}

/** `-rf` is `-r` and `-f`. */
const lettersOf = (word: string) =>
  /^-[a-z]+$/i.test(word) ? Array.from(word.slice(1), (letter) => `-${letter}`) : [word];
