import { useEffect, useState } from 'react';
import type { ProviderView } from '../../../shared/settings.ts';
import { Button } from '../../ui/Button.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { refreshModels, useModels, useSettings } from '../settings/index.ts';
import { ConnectionForm } from './ConnectionForm.tsx';
import { ProviderRow } from './ProviderRow.tsx';
import styles from './Providers.module.css';

interface Props {
  onConnected?: (label: string) => void;
}

function AddProvider({ providers, onConnected }: Props & { providers: ProviderView[] }) {
  const [openId, setOpenId] = useState<string | null>(null);
  const choices = [
    ...providers.map((provider) => ({ id: provider.id, label: provider.label, provider })),
    { id: '', label: 'Custom endpoint', provider: undefined },
  ];
  const open = choices.find(({ id }) => id === openId);
  return (
    <li className={styles.provider}>
      <strong>Add a provider</strong>
      <div className={styles.choices}>
        {choices.map(({ id, label }) => (
          <Button
            key={id}
            aria-label={`Set up ${label}`}
            aria-expanded={id === openId}
            onClick={() => setOpenId(id === openId ? null : id)}
          >
            {label}
          </Button>
        ))}
      </div>
      {open && (
        <ConnectionForm
          key={open.id}
          provider={open.provider}
          onClose={() => setOpenId(null)}
          onConnected={(label) => {
            setOpenId(null);
            onConnected?.(label);
          }}
        />
      )}
    </li>
  );
}

export function Providers({ onConnected }: Props) {
  const { catalog, problem } = useModels();
  const endpoints = useSettings(({ settings }) => settings.endpoints);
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
  const isSaved = ({ id, key_source }: ProviderView) =>
    Object.hasOwn(endpoints, id) || key_source === 'saved';
  const isSetUp = (provider: ProviderView) =>
    provider.connected || provider.key_source !== null || isSaved(provider);
  return (
    <ul className={styles.providers}>
      {catalog.providers.filter(isSetUp).map((provider) => (
        <ProviderRow
          key={provider.id}
          provider={provider}
          removable={isSaved(provider)}
          onConnected={onConnected}
        />
      ))}
      <AddProvider
        providers={catalog.providers.filter((provider) => !isSetUp(provider))}
        onConnected={onConnected}
      />
    </ul>
  );
}
