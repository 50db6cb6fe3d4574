import { useState } from 'react';
import type { ApiView, ServerSettings } from '../../../shared/api.ts';
import { call } from '../../bridge/client.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { isLoopback, splitList } from './api.logic.ts';
import styles from './Api.module.css';

const fieldsOf = ({ host, port, allowed_hosts, allowed_origins }: ServerSettings) => ({
  host,
  port: String(port),
  hosts: allowed_hosts.join(', '),
  origins: allowed_origins.join(', '),
});

export function NetworkForm({
  settings,
  onChange,
}: {
  settings: ServerSettings;
  onChange: (view: ApiView) => void;
}) {
  const [edits, setEdits] = useState<Partial<ReturnType<typeof fieldsOf>>>();
  const { error, submit } = useSubmit();
  const fields = { ...fieldsOf(settings), ...edits };
  const bind = (name: keyof typeof fields) => ({
    value: fields[name],
    onChange: (value: string) => setEdits({ ...edits, [name]: value }),
  });
  async function save() {
    const { host, port, hosts, origins } = fields;
    const change = {
      host,
      port: Number(port),
      allowed_hosts: splitList(hosts),
      allowed_origins: splitList(origins),
    };
    onChange(await call('api.update', change));
    setEdits(undefined);
  }
  return (
    <form
      className={styles.form}
      aria-label="Network"
      onSubmit={(event) => {
        event.preventDefault();
        submit(save);
      }}
    >
      <div className={styles.address}>
        <Field required label="Address" {...bind('host')} />
        <Field required label="Port" type="number" min={0} max={65_535} {...bind('port')} />
      </div>
      {fields.host !== '' && !isLoopback(fields.host) && (
        <Notice tone="warning">
          Other machines can reach this address, and the connection is not encrypted. Put a proxy with TLS in
          front.
        </Notice>
      )}
      <Field label="Other host names" placeholder="clew.example.com" {...bind('hosts')} />
      <Field label="Web pages that may call it" placeholder="https://app.example.com" {...bind('origins')} />
      {error && <Notice tone="danger">{error}</Notice>}
      <div className={styles.buttons}>
        <Button type="submit" disabled={!edits}>
          Save
        </Button>
      </div>
    </form>
  );
}
