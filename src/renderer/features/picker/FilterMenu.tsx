import { Check, ChevronDown } from 'lucide-react';
import { useId, useRef, useState, type KeyboardEvent } from 'react';
import { moveSelection } from '../../ui/dialogs/list.logic.ts';
import type { Choice } from '../../ui/Field.tsx';
import styles from './Picker.module.css';

interface Props {
  label: string;
  /** The first stands for no filter. */
  choices: Choice<string>[];
  value: string;
  onOpen?: () => void;
  onChange: (value: string) => void;
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('[role="menuitemradio"]')];
  const index = items.findIndex((item) => item === event.target);
  const next = items[moveSelection(event.key, index, items.length, true) ?? -1];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

export function FilterMenu({ label, choices, value, onOpen, onChange }: Props) {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const shown = choices.find((choice) => choice.value === value)?.label ?? value;
  return (
    <>
      <button
        type="button"
        className={styles.filter}
        data-set={value !== ''}
        aria-label={`${label}: ${shown}`}
        aria-haspopup="menu"
        popoverTarget={id}
      >
        <span>{shown}</span> <ChevronDown />
      </button>
      <div
        ref={menu}
        id={id}
        className={styles.menu}
        popover="auto"
        role="menu"
        aria-label={label}
        onKeyDown={moveFocus}
        onToggle={({ newState }) => {
          setOpen(newState === 'open');
          if (newState === 'open') onOpen?.();
        }}
      >
        {open &&
          choices.map((choice) => (
            <button
              key={choice.value}
              type="button"
              role="menuitemradio"
              aria-checked={choice.value === value}
              autoFocus={choice.value === value}
              onClick={() => {
                menu.current?.hidePopover();
                menu.current?.closest('dialog')?.querySelector('input')?.focus();
                onChange(choice.value);
              }}
            >
              <Check /> {choice.label} <span className={styles.source}>{choice.detail}</span>
            </button>
          ))}
      </div>
    </>
  );
}
