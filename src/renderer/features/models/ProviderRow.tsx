import { useState } from 'react';
import type { ProviderView } from '../../../shared/settings.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Tag } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { disconnect } from '../settings/index.ts';
import { ConnectionForm } from './ConnectionForm.tsx';
import { describeProvider, removalOf } from './models.logic.ts';
import styles from './Providers.module.css';

interface Props {
  provider: ProviderView;
  /** Something of it is saved, and not only in the environment. */
  removable: boolean;
  onConnected?: (label: string) => void;
}

export function ProviderRow({ provider, removable, onConnected }: Props) {
  const [doing, setDoing] = useState<'change' | 'remove' | null>(null);
  const { error, submit } = useSubmit();
  const { id, label, connected, problem } = provider;
  const toggle = (next: typeof doing) => setDoing(doing === next ? null : next);
  const remove = () => submit(() => disconnect(id).then(() => setDoing(null)));
  return (
    <li className={styles.provider} tabIndex={-1}>
      <div className={styles.summary}>
        <div>
          <strong>{label}</strong>{' '}
          {connected && (problem ? <Tag tone="warning">Problem</Tag> : <Tag tone="success">Connected</Tag>)}
          <p>{describeProvider(provider)}</p>
        </div>
        {removable && (
          <Button
            variant="quiet"
            aria-label={doing === 'remove' ? undefined : `Remove ${label}`}
            onClick={() => toggle('remove')}
          >
            {doing === 'remove' ? 'Keep' : 'Remove'}
          </Button>
        )}
        <Button
          aria-label={doing === 'change' ? undefined : `Change ${label}`}
          onClick={() => toggle('change')}
        >
          {doing === 'change' ? 'Cancel' : 'Change'}
        </Button>
      </div>
      {doing === 'remove' && (
        <Notice
          tone="warning"
          actions={
            <Button variant="danger" onClick={remove}>
              Remove
            </Button>
          }
        >
          {removalOf(provider)}
        </Notice>
      )}
      {error && <Notice tone="danger">{error}</Notice>}
      {doing === 'change' && (
        <ConnectionForm
          provider={provider}
          onClose={() => setDoing(null)}
          onConnected={(name) => {
            setDoing(null);
            onConnected?.(name);
          }}
        />
      )}
    </li>
  );
}
