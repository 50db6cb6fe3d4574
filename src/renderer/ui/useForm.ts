import { useState, type KeyboardEvent, type SubmitEvent } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import { splitIssues } from '../../shared/parse.ts';
import { useSubmit } from '../bridge/useSubmit.ts';

/** By form. What was typed and not saved outlasts its page and its dialog, until the window closes. */
const useEdits = create<Partial<Record<string, Record<string, string>>>>(() => ({}));

type Input = HTMLInputElement | HTMLTextAreaElement;

const labelOf = ({ ariaLabel, labels }: Input) =>
  (ariaLabel ?? labels?.[0]?.textContent ?? '').replace(' (optional)', '');

/** A refusal names fields by their paths in the call. Each becomes the label of the field with that `name`. */
function withLabels(form: HTMLFormElement, refusal: string): { message: string; faulty: Input[] } {
  const inputs = [...form.querySelectorAll<Input>('input, textarea')];
  const issues = splitIssues(refusal).map(({ path, message }) => ({
    input: inputs.find(({ name }) => path.includes(name)),
    message,
  }));
  const faulty = issues.flatMap(({ input }) => input ?? []);
  const lines = issues.map(({ input, message }) => `${input ? `${labelOf(input)}: ` : ''}${message}.`);
  return { message: faulty.length > 0 ? [...new Set(lines)].join(' ') : refusal, faulty };
}

/** `saved` is what the fields hold until they are edited. `onClose` is for a form that can be closed. */
export function useForm<Name extends string>(id: string, saved: Record<Name, string>, onClose?: () => void) {
  const edits = useEdits((forms) => forms[id]);
  const [invalid, setInvalid] = useState<string[]>([]);
  const { busy, error, submit } = useSubmit();
  const values: Record<Name, string> = { ...saved, ...edits };
  const set = (name: Name, value: string) =>
    useEdits.setState((forms) => ({ [id]: { ...forms[id], [name]: value } }));
  const discard = () => useEdits.setState({ [id]: undefined });

  async function trySaving(form: HTMLFormElement, save: () => Promise<unknown>): Promise<void> {
    setInvalid([]);
    try {
      await save();
      discard();
    } catch (failure) {
      const { message, faulty } = withLabels(form, messageOf(failure));
      setInvalid(faulty.map(({ name }) => name));
      faulty[0]?.focus();
      throw new Error(message, { cause: failure });
    }
  }

  /** Escape leaves the form and keeps its text. Only the next one closes the dialog around it. */
  function onKeyDown(event: KeyboardEvent<HTMLFormElement>): void {
    if (event.key !== 'Escape' || !(onClose ?? edits)) return;
    event.preventDefault();
    if (onClose) onClose();
    else event.currentTarget.closest<HTMLElement>('[tabindex], dialog')?.focus();
  }

  return {
    values,
    isEdited: edits !== undefined,
    busy,
    error,
    set,
    cancel: () => {
      discard();
      onClose?.();
    },
    /** The attributes of a field. */
    field: (name: Name) => ({
      name,
      value: values[name],
      'aria-invalid': invalid.includes(name) || undefined,
      onChange: (value: string) => set(name, value),
    }),
    /** The attributes of the form. */
    savingBy: (save: () => Promise<unknown>) => ({
      onKeyDown,
      onSubmit(event: SubmitEvent<HTMLFormElement>): void {
        const form = event.currentTarget;
        event.preventDefault();
        submit(() => trySaving(form, save));
      },
    }),
  };
}
