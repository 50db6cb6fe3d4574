import { useState } from 'react';
import type { ProviderView } from '../../../shared/settings.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Field } from '../../ui/Field.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useSettings } from '../settings/index.ts';
import { connect } from './model-store.ts';
import styles from './Providers.module.css';

interface Props {
  provider: ProviderView | undefined;
  onConnected: (label: string) => void;
}

export function ConnectionForm({ provider, onConnected }: Props) {
  const saved = useSettings(({ settings }) => provider && settings.endpoints[provider.id]);
  const [name, setName] = useState(provider?.id ?? '');
  const [address, setAddress] = useState(provider?.base_url ?? '');
  const [contextWindow, setContextWindow] = useState(String(saved?.context_window ?? ''));
  const [key, setKey] = useState('');
  const { busy, error, submit } = useSubmit();
  const hosted = provider?.kind === 'hosted';

  const test = async () => {
    const endpoint = { base_url: address.trim(), context_window: Number(contextWindow) || undefined };
    await connect({
      provider: name.trim().toLowerCase(),
      key: key || undefined,
      endpoint: hosted ? undefined : endpoint,
    });
    onConnected(provider?.label ?? name);
  };

  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        submit(test);
      }}
    >
      {!provider && (
        <Field autoFocus required label="Name" placeholder="my-server" value={name} onChange={setName} />
      )}
      {!hosted && (
        <Field
          autoFocus={!!provider}
          required
          type="url"
          label="Address"
          placeholder="http://localhost:8000/v1"
          value={address}
          onChange={setAddress}
        />
      )}
      <Field
        autoFocus={hosted}
        required={hosted}
        type="password"
        label={hosted ? 'API key' : 'API key (optional)'}
        value={key}
        onChange={setKey}
      />
      {!hosted && (
        <Field
          type="number"
          min={1024}
          label="Context window in tokens (optional)"
          value={contextWindow}
          onChange={setContextWindow}
        />
      )}
      {error && <Notice tone="danger">{error}</Notice>}
      <div className={styles.submit}>
        <p>{provider?.key_variable && `Clew also reads ${provider.key_variable}.`}</p>
        <Button type="submit" variant="primary">
          {busy && <Spinner />} Test and save
        </Button>
      </div>
    </form>
  );
}
