import { useState } from 'react';
import type { ApiView } from '../../../shared/api.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { SegmentedControl } from '../../ui/Field.tsx';
import { Hint } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading, Setting } from '../../ui/Setting.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { NetworkForm } from './NetworkForm.tsx';
import { Users } from './Users.tsx';

const SWITCH = [
  { value: 'off', label: 'Off' },
  { value: 'on', label: 'On' },
] as const;

export function ApiSettings() {
  const loaded = useCall('api.view', undefined);
  const [changed, setChanged] = useState<ApiView>();
  const view = changed ?? loaded.value;
  if (loaded.error) return <Notice tone="warning">{loaded.error}</Notice>;
  if (!view) return null;
  const { settings, url, problem } = view;
  return (
    <>
      <Setting label="Serve threads over HTTP and AG-UI while Clew is open">
        <SegmentedControl
          label="HTTP API"
          choices={SWITCH}
          value={settings.enabled ? 'on' : 'off'}
          onChange={(value) => toastOnError(call('api.update', { enabled: value === 'on' }).then(setChanged))}
        />
      </Setting>
      {problem && <Notice tone="danger">{problem}</Notice>}
      {url && (
        <Notice tone="info" actions={<CopyButton label="Copy the address" text={url} />}>
          Listening on <code>{url}</code>
        </Notice>
      )}
      <Heading>Who can connect</Heading>
      <Users view={view} onChange={setChanged} />
      <Hint>
        Each user sees only their own threads. You can read them all, and they are not encrypted on disk.
      </Hint>
      <Heading>Network</Heading>
      <NetworkForm settings={settings} onChange={setChanged} />
    </>
  );
}
