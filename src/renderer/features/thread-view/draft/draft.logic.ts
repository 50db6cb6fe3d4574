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

/** Joins prompts, losing none. Prose goes before commands, so that it never becomes part of one. */
export function joinPrompts(...prompts: Prompt[]): Prompt {
  const texts = [...new Set(prompts.map(({ text }) => text))].filter((text) => text !== '');
  const attachments = prompts.flatMap((prompt) => prompt.attachments);
  return {
    text: texts.sort((a, b) => Number(isCommand(a)) - Number(isCommand(b))).join('\n\n'),
    attachments: [...new Map(attachments.map((item) => [JSON.stringify(item), item])).values()],
  };
}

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
