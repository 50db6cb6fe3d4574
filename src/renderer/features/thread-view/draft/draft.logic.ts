import type { Draft, Prompt, TurnOptions } from '../../../../shared/prompt.ts';
import type { Settings } from '../../../../shared/settings.ts';
import type { ThreadDetail } from '../../../../shared/thread.ts';

export const EMPTY_DRAFT: Draft = { text: '', attachments: [], options: {} };

export const isCommand = (text: string): boolean => text.startsWith('!');

export const isSendable = ({ text, attachments }: Prompt): boolean =>
  isCommand(text) ? text.slice(1).trim() !== '' : text.trim() !== '' || attachments.length > 0;

/** How a sent prompt reads in the composer. The space keeps prose that starts with `!` from being run. */
export function asTyped({ text, agent }: { text: string; agent: string }): string {
  if (agent === 'shell') return `!${text}`;
  return isCommand(text) ? ` ${text}` : text;
}

/** Only a leading `!` makes a command, whatever agent the options name. */
export function toRequest({ text, attachments }: Prompt, options: TurnOptions) {
  return isCommand(text)
    ? { prompt: { text: text.slice(1).trim(), attachments }, options: { ...options, agent: 'shell' } }
    : { prompt: { text, attachments }, options };
}

/** The draft that was on disk, followed by what was typed and chosen while that was being read. */
export function joinDrafts(saved: Draft, typed: Draft): Draft {
  const options = { ...saved.options, ...typed.options };
  const draft = withUnsent({ ...saved, options }, typed.unsent ?? []);
  if (isCommand(saved.text) || isCommand(typed.text)) return withTakenUp(draft, typed);
  const text = [...new Set([saved.text, typed.text])].filter(Boolean).join('\n\n');
  return withAttachments({ ...draft, text }, typed.attachments);
}

export const withAttachments = (draft: Draft, added: Prompt['attachments']): Draft => ({
  ...draft,
  attachments: [
    ...new Map([...draft.attachments, ...added].map((item) => [JSON.stringify(item), item])).values(),
  ],
});

const promptOf = ({ text, attachments }: Prompt): Prompt => ({ text, attachments });
const keyOf = (prompt: Prompt) => JSON.stringify(promptOf(prompt));
const isBlank = ({ text, attachments }: Prompt) => text.trim() === '' && attachments.length === 0;

/** Each is kept once, and not beside a composer that holds the same. */
function withUnsent(draft: Draft, added: Prompt[]): Draft {
  const byKey = new Map(
    [...(draft.unsent ?? []), ...added].map((prompt) => [keyOf(prompt), promptOf(prompt)]),
  );
  byKey.delete(keyOf(draft));
  const unsent = [...byKey.values()].filter((prompt) => !isBlank(prompt));
  return { ...draft, unsent: unsent.length > 0 ? unsent : undefined };
}

/** Puts a prompt in the composer. What was there waits beside it. */
export const withTakenUp = (draft: Draft, prompt: Prompt): Draft =>
  isBlank(prompt) ? draft : withUnsent({ ...draft, ...promptOf(prompt) }, [draft]);

/** A prompt that comes back unasked gets the composer only if that is empty. */
export const withReturned = (draft: Draft, prompt: Prompt): Draft =>
  isBlank(draft) ? withTakenUp(draft, prompt) : withUnsent(draft, [prompt]);

export function resolveOptions(
  chosen: Draft['options'],
  thread: Pick<ThreadDetail, 'agent' | 'agent_options' | 'model' | 'project'> | null,
  settings: Pick<Settings, 'agent' | 'effort' | 'mode'>,
  recentProject: string | undefined,
): TurnOptions {
  const {
    agent = thread?.agent ?? settings.agent,
    model = thread?.model ?? null,
    effort = settings.effort,
    mode = settings.mode,
    project = thread ? thread.project : (recentProject ?? null),
    agent_options = agent === thread?.agent ? thread.agent_options : undefined,
  } = chosen;
  return {
    ...chosen,
    agent: agent === 'shell' ? 'assistant' : agent,
    model,
    effort,
    mode,
    project,
    agent_options,
  };
}
