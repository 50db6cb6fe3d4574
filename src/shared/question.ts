// What an agent asks the user in the middle of a turn. Unlike an approval, the answer permits nothing.
import { z } from 'zod';
import { ANSWER_CHARACTERS } from './limits.ts';

export interface QuestionPart {
  /** Empty if the question's own text says it all. */
  prompt: string;
  choices: { label: string; detail?: string }[];
  multiple: boolean;
  /** What may be typed, beside or in place of a choice. */
  typed: 'text' | 'number' | 'integer' | null;
  required: boolean;
}

export interface Question {
  id: string;
  text: string;
  parts: QuestionPart[];
}

/** To one part. `chosen` are positions among its choices. */
export const Answer = z.object({
  chosen: z.array(z.int().min(0)),
  typed: z.string().max(ANSWER_CHARACTERS),
});
export type Answer = z.infer<typeof Answer>;

export const isBlank = ({ chosen, typed }: Answer): boolean => chosen.length === 0 && typed.trim() === '';

/** Why the part cannot take this answer, if it cannot. */
export function faultOf(part: QuestionPart, answer: Answer): string | undefined {
  const { chosen } = answer;
  const typed = answer.typed.trim();
  if (isBlank(answer)) return part.required ? 'This needs an answer.' : undefined;
  if (chosen.some((place) => place >= part.choices.length)) return 'That is not among the choices.';
  if (chosen.length > 1 && !part.multiple) return 'Choose only one.';
  if (typed === '' || part.typed === 'text') return undefined;
  if (part.typed === null) return 'Pick from the choices.';
  if (part.typed === 'number') return Number.isFinite(Number(typed)) ? undefined : 'Give a number.';
  return Number.isInteger(Number(typed)) ? undefined : 'Give a whole number.';
}
