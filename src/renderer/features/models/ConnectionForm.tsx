import { useEffect, useRef, useState } from 'react';
import type { ProviderView } from '../../../shared/settings.ts';
import { Button } from '../../ui/Button.tsx';
import { Field } from '../../ui/Field.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useForm } from '../../ui/useForm.ts';
import { connect, useSettings } from '../settings/index.ts';
import styles from './Providers.module.css';

interface Props {
  /** Absent for an endpoint that is yet to be added. */
  provider: ProviderView | undefined;
  onConnected: (label: string) => void;
  onClose: () => void;
}

function hintFor(provider: ProviderView | undefined): string {
  if (!provider) return 'Any server that speaks the OpenAI API.';
  if (provider.key_source === 'environment')
    return `The key comes from ${provider.key_variable ?? 'a variable'}.`;
  if (provider.key_variable) return `Clew also reads ${provider.key_variable}.`;
  return provider.connected ? '' : `${provider.label} must be running.`;
}

export function ConnectionForm({ provider, onConnected, onClose }: Props) {
  const saved = useSettings(({ settings }) => provider && settings.endpoints[provider.id]);
  const initial = {
    provider: provider?.id ?? '',
    base_url: provider?.base_url ?? '',
    context_window: String(saved?.context_window ?? ''),
    key: '',
    model: '',
  };
  const form = useForm(`provider ${initial.provider}`, initial, onClose);
  const { provider: name, base_url: address, context_window: contextWindow, key, model } = form.values;
  const { busy, error } = form;
  const [hasFailed, setHasFailed] = useState(model !== '');
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => {
    element.current?.scrollIntoView({ block: 'nearest' });
  }, [error]);

  const hosted = provider?.kind === 'hosted';
  const deployed = provider?.has_deployments ?? false;
  const asksAddress = !hosted || deployed;
  const movesKey =
    provider?.key_source === 'saved' && URL.parse(address)?.origin !== URL.parse(provider.base_url)?.origin;

  const test = async () => {
    const endpoint = { base_url: address.trim(), context_window: Number(contextWindow) || null };
    try {
      await connect({
        provider: name.trim().toLowerCase().replaceAll(' ', '-'),
        key: key || undefined,
        endpoint: asksAddress ? endpoint : undefined,
        model: model.trim() || undefined,
        is_new: !provider,
      });
    } catch (failure) {
      setHasFailed(true);
      throw failure;
    }
    onConnected(provider?.label ?? name);
  };

  return (
    <form ref={element} className={styles.form} {...form.savingBy(test)}>
      {!provider && (
        <Field autoFocus required label="Name" placeholder="my-server" {...form.field('provider')} />
      )}
      {asksAddress && (
        <Field
          autoFocus={!!provider}
          required
          type="url"
          label="Address"
          placeholder={deployed ? 'https://my-resource.openai.azure.com' : 'http://localhost:8000/v1'}
          {...form.field('base_url')}
        />
      )}
      {provider?.key_source !== 'environment' && (
        <Field
          autoFocus={!asksAddress}
          required={hosted && !provider.key_source}
          type="password"
          label={hosted ? 'API key' : 'API key (optional)'}
          placeholder={provider?.key_source && !movesKey ? 'Leave empty to keep the saved key' : undefined}
          {...form.field('key')}
        />
      )}
      {movesKey && key === '' && (
        <Notice tone="warning">The saved key is not sent to another server. Saving will remove it.</Notice>
      )}
      {(asksAddress || hasFailed) && (
        <div className={styles.pair}>
          <Field
            required={deployed && !saved?.models?.length}
            label={deployed ? 'Deployment' : 'Model to test with (optional)'}
            placeholder={saved?.models?.[0]}
            {...form.field('model')}
          />
          {asksAddress && (
            <Field
              type="number"
              min={1024}
              label="Context window in tokens (optional)"
              {...form.field('context_window')}
            />
          )}
        </div>
      )}
      {error && <Notice tone="danger">{error}</Notice>}
      <div className={styles.submit}>
        <p>{busy ? 'Asking a model for a word…' : hintFor(provider)}</p>
        <Button type="submit" variant="primary">
          {busy && <Spinner />} Test and save
        </Button>
      </div>
    </form>
  );
}
