// An agent's question, on the terminal.
import { faultOf, isBlank, type Answer, type Question, type QuestionPart } from '../../../shared/question.ts';
import { ask } from '../prompts.ts';
import { spelledOut, tell } from '../terminal.ts';

/** A line of nothing but the choices' numbers picks them. Any other is the user's own words. */
function readAnswer({ choices }: QuestionPart, line: string): Answer {
  const places = line.split(/[\s,]+/).map((word) => (/^\d+$/.test(word) ? Number(word) - 1 : -1));
  return places.every((place) => place >= 0 && place < choices.length)
    ? { chosen: [...new Set(places)], typed: '' }
    : { chosen: [], typed: line };
}

/** Null if a part that needs an answer is skipped. */
async function askPart(part: QuestionPart): Promise<Answer | null> {
  const { prompt, choices, multiple, typed, required } = part;
  if (prompt) tell(spelledOut(prompt));
  for (const [place, { label, detail }] of choices.entries())
    tell(spelledOut(`  ${place + 1}. ${label}${detail ? ` (${detail})` : ''}`));
  const picks = choices.length === 0 ? [] : [multiple ? 'numbers' : 'a number'];
  const ways = [...picks, ...(typed ? ['your own answer'] : [])].join(' or ');
  for (;;) {
    const answer = readAnswer(part, await ask(`Type ${ways}, or nothing to skip: `));
    if (required && isBlank(answer)) return null;
    const fault = faultOf(part, answer);
    if (!fault) return answer;
    tell(fault);
  }
}

export async function askQuestion({ text, parts }: Question): Promise<Answer[] | null> {
  tell(spelledOut(text));
  if (parts.length === 0) return /^y(es)?$/i.test(await ask('Go on? [y/N] ')) ? [] : null;
  const answers: Answer[] = [];
  for (const part of parts) {
    const answer = await askPart(part);
    if (!answer) return null;
    answers.push(answer);
  }
  return answers.every(isBlank) ? null : answers;
}
