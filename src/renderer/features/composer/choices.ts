import type { Effort, Mode } from '../../../shared/prompt.ts';
import type { Choice } from '../../ui/Field.tsx';

export const MODES: Choice<Mode>[] = [
  { value: 'ask', label: 'Ask', detail: 'Approve each edit and each command' },
  { value: 'accept_edits', label: 'Accept edits', detail: 'Edits go ahead; commands still ask' },
  { value: 'allow_all', label: 'Allow all', detail: 'Edits and commands run without asking' },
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
