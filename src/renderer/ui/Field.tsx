import type { ComponentProps } from 'react';
import styles from './Field.module.css';

type InputProps = Omit<ComponentProps<'input'>, 'onChange'> & { onChange: (value: string) => void };

export const Input = ({ onChange, ...native }: InputProps) => (
  <input
    className={styles.input}
    spellCheck={false}
    onChange={(event) => onChange(event.target.value)}
    {...native}
  />
);

export const Field = ({ label, ...input }: InputProps & { label: string }) => (
  <label className={styles.field}>
    {label}
    <Input {...input} />
  </label>
);

type CheckboxProps = Omit<ComponentProps<'input'>, 'onChange'> & { onChange: (checked: boolean) => void };

export const Checkbox = ({ children, onChange, ...native }: CheckboxProps) => (
  <label className={styles.checkbox}>
    <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...native} />
    <span>{children}</span>
  </label>
);

export interface Choice<Value> {
  value: Value;
  label: string;
  detail?: string;
}

interface SegmentedControlProps<Value> {
  label: string;
  choices: readonly Choice<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}

export function SegmentedControl<Value extends string>({
  label,
  choices,
  value,
  onChange,
}: SegmentedControlProps<Value>) {
  return (
    <div className={styles.segments} role="radiogroup" aria-label={label}>
      {choices.map((choice) => (
        <label key={choice.value} title={choice.detail}>
          <input
            type="radio"
            name={label}
            checked={choice.value === value}
            onChange={() => onChange(choice.value)}
          />
          {choice.label}
        </label>
      ))}
    </div>
  );
}
