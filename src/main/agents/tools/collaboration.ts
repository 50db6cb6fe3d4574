// The tools by which the assistant keeps the user in the picture: its to-do list, and its questions.
import { z } from 'zod';
import { PlanStep } from '../../../shared/log/external.ts';
import type { Attempt } from '../agent.ts';
import { defineTool, internalPlan, type Extension } from './tool.ts';

/** The list is sent whole even when the context is short of room. */
const MOST_STEPS = 30;
const STEP_CHARACTERS = 200;
const MOST_CHOICES = 9;

const NOBODY = 'Nobody is here to answer. Go on with your best judgement, and say what you assumed.';
const SKIPPED = 'The user skipped the question. Go on with your best judgement.';
const MESSAGE_INSTEAD = 'The user sent a message instead, which follows.';

const progressOf = (steps: PlanStep[]) =>
  `${steps.filter(({ status }) => status === 'completed').length} of ${steps.length} done`;

const todoTool = ({ save }: Pick<Attempt, 'save'>) =>
  defineTool({
    name: 'todo',
    description: 'Show the user your to-do list, for work of several steps. Give all of it at each change.',
    input: z.object({
      steps: z.array(PlanStep.extend({ text: z.string().min(1).max(STEP_CHARACTERS) })).max(MOST_STEPS),
    }),
    target: ({ steps }) => steps.find(({ status }) => status === 'in_progress')?.text ?? progressOf(steps),
    plan: ({ steps }) =>
      internalPlan(async () => {
        await save({ type: 'plan', steps });
        return { output: `${progressOf(steps)}.` };
      }),
  });

const askTool = ({ user, hasQueued }: Pick<Attempt, 'user' | 'hasQueued'>) =>
  defineTool({
    name: 'ask_user',
    description: 'Ask the user to choose, when you cannot go on otherwise. They can also type an answer.',
    input: z.object({
      question: z.string().min(1),
      choices: z.array(z.string().min(1)).max(MOST_CHOICES).optional(),
      multiple: z.boolean().optional(),
    }),
    target: ({ question }) => question,
    plan: ({ question, choices = [], multiple = false }) =>
      internalPlan(async ({ signal }) => {
        if (!user.present) return { output: NOBODY };
        const part = { prompt: '', choices: choices.map((label) => ({ label })), multiple, required: true };
        const asked = { text: question, parts: [{ ...part, typed: 'text' as const }] };
        const [answer] = (await user.ask(asked, { signal, yieldsToMessage: true })) ?? [];
        if (!answer) return { output: hasQueued() ? MESSAGE_INSTEAD : SKIPPED };
        const chosen = choices.filter((_, place) => answer.chosen.includes(place));
        const typed = answer.typed.trim();
        const lines = chosen.map((label) => `The user chose: ${label}`);
        return { output: [...lines, ...(typed ? [`The user wrote: ${typed}`] : [])].join('\n') };
      }),
  });

/** They are offered even with nobody to ask, since a change of tools voids the provider's cache. */
export const collaborationExtension: Extension<'remote' | 'user' | 'hasQueued' | 'save'> = (attempt) =>
  Promise.resolve(attempt.remote ? {} : { tools: [todoTool(attempt), askTool(attempt)] });
