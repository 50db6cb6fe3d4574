import { useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading } from '../../ui/Setting.tsx';

const KINDS = [
  { kind: 'editor', label: 'Editor command', example: 'myeditor {file}:{line}' },
  { kind: 'terminal', label: 'Terminal command', example: 'myterminal --in {folder}' },
] as const;

export function OpenWithSettings() {
  const { value: view, error: unreadable } = useCall('openWith.get', undefined);
  const [error, setError] = useState<string>();
  if (!view) return unreadable && <Notice tone="warning">{unreadable}</Notice>;
  // Saved as it is typed, since closing the dialog with Escape blurs nothing.
  const save = (change: { editor?: string; terminal?: string }) =>
    void call('openWith.set', change).then(
      () => setError(undefined),
      (failure: unknown) => setError(messageOf(failure)),
    );
  return (
    <>
      <Heading>Open files and folders with</Heading>
      {KINDS.map(({ kind, label, example }) => (
        <Field
          key={kind}
          label={label}
          defaultValue={view[kind]}
          placeholder={view.found[kind] ? `Automatic: ${view.found[kind]}` : `Such as ${example}`}
          onChange={(command) => save({ [kind]: command })}
        />
      ))}
      {error && <Notice tone="warning">{error}</Notice>}
    </>
  );
}
