import type { Effort, Mode } from '../../../shared/prompt.ts';
import type { Choice } from '../../ui/Field.tsx';

export const MODES: Choice<Mode>[] = [
  { value: 'plan', label: 'Plan', detail: 'Only reads, and ends with a plan for you to accept' },
  { value: 'ask', label: 'Ask', detail: 'Asks before edits, and commands that do more than look' },
  { value: 'accept_edits', label: 'Accept edits', detail: 'Edits go ahead; commands still ask' },
  { value: 'auto', label: 'Auto', detail: 'Edits go ahead, and commands run in a sandbox' },
  { value: 'allow_all', label: 'Allow all', detail: 'Everything runs without asking, and with no sandbox' },
];

export const EFFORTS: Choice<Effort>[] = [
  { value: 'default', label: 'Default', detail: 'Leave it to the model' },
  { value: 'none', label: 'None', detail: 'Answer at once' },
  { value: 'low', label: 'Low', detail: 'Think briefly' },
  { value: 'medium', label: 'Medium', detail: 'Balance depth and speed' },
  { value: 'high', label: 'High', detail: 'Think longest, at the highest cost' },
];

export const labelOf = <Value>(choices: Choice<Value>[], value: Value): string =>
  choices.find((choice) => choice.value === value)?.label ?? '';
