import { useEffect, useState } from 'react';
import type { ProviderView } from '../../../shared/settings.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Spinner, Tag } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useSettings } from '../settings/index.ts';
import { ConnectionForm } from './ConnectionForm.tsx';
import { disconnect, refreshModels, useModels } from './model-store.ts';
import { describeProvider } from './models.logic.ts';
import styles from './Providers.module.css';

interface RowProps {
  /** Absent for an endpoint that is yet to be added. */
  provider?: ProviderView;
  onConnected?: (label: string) => void;
}

function ProviderRow({ provider, onConnected }: RowProps) {
  const [editing, setEditing] = useState(false);
  const { error, submit } = useSubmit();
  const hasEndpoint = useSettings(
    ({ settings }) => !!provider && Object.hasOwn(settings.endpoints, provider.id),
  );
  const label = provider?.label ?? 'Custom endpoint';
  const verb = provider?.connected ? 'Change' : 'Set up';
  return (
    <li className={styles.provider}>
      <div className={styles.summary}>
        <div>
          <strong>{label}</strong>{' '}
          {provider?.connected &&
            (provider.problem ? <Tag tone="warning">Problem</Tag> : <Tag tone="success">Connected</Tag>)}
          <p>{provider ? describeProvider(provider) : 'Any server that speaks the OpenAI API'}</p>
        </div>
        {provider && (hasEndpoint || provider.key_source === 'saved') && (
          <Button
            variant="quiet"
            aria-label={`Remove ${label}`}
            onClick={() => submit(() => disconnect(provider.id))}
          >
            Remove
          </Button>
        )}
        <Button aria-label={editing ? undefined : `${verb} ${label}`} onClick={() => setEditing(!editing)}>
          {editing ? 'Cancel' : verb}
        </Button>
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
      {editing && (
        <ConnectionForm
          provider={provider}
          onConnected={(name) => {
            setEditing(false);
            onConnected?.(name);
          }}
        />
      )}
    </li>
  );
}

export function Providers({ onConnected }: Pick<RowProps, 'onConnected'>) {
  const { catalog, problem } = useModels();
  // A local server may have been started since the last look.
  useEffect(() => toastOnError(refreshModels()), []);
  if (problem) return <Notice tone="warning">{problem}</Notice>;
  if (!catalog) {
    return (
      <p className={styles.looking}>
        <Spinner /> Looking for keys and local servers…
      </p>
    );
  }
  return (
    <ul className={styles.providers}>
      {catalog.providers.map((provider) => (
        <ProviderRow key={provider.id} provider={provider} onConnected={onConnected} />
      ))}
      <ProviderRow onConnected={onConnected} />
    </ul>
  );
}
