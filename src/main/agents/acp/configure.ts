// Gives an agent's conversation the model and the other options that the user chose.
import { ClewError } from '../../../shared/errors.ts';
import type { Conversation } from './conversation.ts';
import type { SessionOption } from './session-options.ts';

/** On the command line a choice may go by the name that the window shows. */
const findChoice = ({ choices }: SessionOption, wanted: string) =>
  choices.find(({ value }) => value === wanted) ??
  choices.find(({ label }) => label.toLowerCase() === wanted.toLowerCase());

/** Sets the option, or says why it cannot. */
async function choose(conversation: Conversation, key: string, wanted: string, signal: AbortSignal) {
  const { label } = conversation.connection;
  const option = conversation.option(key);
  const value = option?.current === wanted ? wanted : option && findChoice(option, wanted)?.value;
  if (value !== undefined) await conversation.set(key, value, signal);
  if (value !== undefined || wanted === 'default') return undefined;
  if (!option) return `${label} offers no choice of ${key}, so "${wanted}" cannot be used.`;
  return `${label} has no ${key} "${wanted}". It has: ${option.choices.map((each) => each.value).join(', ')}.`;
}

/**
 * A prompt goes to the chosen model or to none. The other options come and go with the model, so one that
 * is missing gives only a note. The mode is not set here, as the permission mode has a say in it.
 */
export async function configure(
  conversation: Conversation,
  { model, ...others }: Record<string, string>,
  signal: AbortSignal,
): Promise<string[]> {
  const refusal = model === undefined ? undefined : await choose(conversation, 'model', model, signal);
  if (refusal) throw new ClewError('invalid', refusal);
  const notes: string[] = [];
  for (const [key, wanted] of Object.entries(others)) {
    const note = key === 'mode' ? undefined : await choose(conversation, key, wanted, signal);
    if (note) notes.push(note);
  }
  return notes;
}
