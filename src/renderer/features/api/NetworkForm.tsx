import type { ApiView, ServerSettings } from '../../../shared/api.ts';
import { call } from '../../bridge/client.ts';
import { Button } from '../../ui/Button.tsx';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useForm } from '../../ui/useForm.ts';
import { isLoopback, splitList } from './api.logic.ts';
import styles from './Api.module.css';

const fieldsOf = ({ host, port, allowed_hosts, allowed_origins }: ServerSettings) => ({
  host,
  port: String(port),
  allowed_hosts: allowed_hosts.join(', '),
  allowed_origins: allowed_origins.join(', '),
});

export function NetworkForm({
  settings,
  onChange,
}: {
  settings: ServerSettings;
  onChange: (view: ApiView) => void;
}) {
  const form = useForm('network', fieldsOf(settings));
  const { host, port, allowed_hosts, allowed_origins } = form.values;
  const change = {
    host,
    port: Number(port),
    allowed_hosts: splitList(allowed_hosts),
    allowed_origins: splitList(allowed_origins),
  };
  return (
    <form
      className={styles.form}
      aria-label="Network"
      {...form.savingBy(() => call('api.update', change).then(onChange))}
    >
      <div className={styles.address}>
        <Field required label="Address" {...form.field('host')} />
        <Field required label="Port" type="number" min={0} max={65_535} {...form.field('port')} />
      </div>
      {host !== '' && !isLoopback(host) && (
        <Notice tone="warning">
          Other machines can reach this address, and the connection is not encrypted. Put a proxy with TLS in
          front.
        </Notice>
      )}
      <Field label="Other host names" placeholder="clew.example.com" {...form.field('allowed_hosts')} />
      <Field
        label="Web pages that may call it"
        placeholder="https://app.example.com"
        {...form.field('allowed_origins')}
      />
      {form.error && <Notice tone="danger">{form.error}</Notice>}
      <div className={styles.buttons}>
        <Button type="submit" disabled={!form.isEdited}>
          Save
        </Button>
      </div>
    </form>
  );
}
