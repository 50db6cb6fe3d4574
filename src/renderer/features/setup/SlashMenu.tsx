import { useEffect, useImperativeHandle, useState, type KeyboardEvent, type RefObject } from 'react';
import type { SlashCommand } from '../../../shared/slash.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useCompletions } from '../../ui/completions/useCompletions.tsx';
import { useCurrentDraft, useDraft, useThread, useTurnOptions } from '../thread-view/index.ts';
import styles from './Setup.module.css';
import { matching, slashQuery } from './slash.logic.ts';

const Choice = ({ name, hint, description, origin }: SlashCommand) => (
  <>
    <span className={styles.name}>
      /{name} {hint && <i>{hint}</i>}
    </span>
    <span className={styles.description} title={description}>
      {description}
    </span>
    <span className={styles.origin}>{origin}</span>
  </>
);

/** Returns whether it used the key. */
export type KeyHandler = (event: KeyboardEvent) => boolean;

interface Props {
  field: RefObject<HTMLTextAreaElement | null>;
  keys: RefObject<KeyHandler | null>;
  submit: () => void;
}

/** Completes `/` at the start of a message. Enter also submits a command that needs nothing more. */
export function SlashMenu({ field, keys, submit }: Props) {
  const draft = useCurrentDraft();
  const text = useDraft((state) => state.draft.text);
  const id = useThread((state) => state.id);
  const { agent, project } = useTurnOptions();
  const [dismissed, setDismissed] = useState<string>();
  if (dismissed !== undefined && dismissed !== text) setDismissed(undefined);
  const query = text === dismissed ? undefined : slashQuery(text);
  const to = query === undefined ? null : { id, agent, project };
  const { value: commands = [], pending } = useCall('setup.commands', to);
  const { value: prompts = [] } = useCall('setup.mcpPrompts', to);

  function pick({ name, action, hint }: SlashCommand, by: string): void {
    const isWhole = action ? by !== 'Tab' : by === 'Enter' && name === query && !hint;
    void draft.edit({ text: isWhole ? `/${name}` : `/${name} ` });
    if (isWhole) submit();
  }
  const choices = matching(query === undefined || pending ? [] : [...commands, ...prompts], query ?? '').map(
    (command) => ({
      key: command.name,
      content: <Choice {...command} />,
      pick: (by: string) => pick(command, by),
    }),
  );
  const { list, handleKey, fieldProps } = useCompletions('Commands', query, choices, () =>
    setDismissed(text),
  );
  useImperativeHandle(keys, () => handleKey);
  useEffect(() => {
    const element = field.current;
    const attributes = Object.entries<string>(fieldProps);
    for (const [name, value] of attributes) element?.setAttribute(name, value);
    return () => attributes.forEach(([name]) => element?.removeAttribute(name));
  });
  return list;
}
