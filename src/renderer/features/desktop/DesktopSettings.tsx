import { useState } from 'react';
import type { DesktopSettings as Settings } from '../../../shared/ipc/desktop-calls.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading, Setting } from '../../ui/Setting.tsx';
import { toAccelerator } from './accelerator.logic.ts';

export function DesktopSettings() {
  const [version, setVersion] = useState(0);
  const [listening, setListening] = useState(false);
  const { value: view, error: unreadable } = useCall('desktop.get', undefined, version);
  const { error, submit } = useSubmit();
  if (!view) return unreadable && <Notice tone="warning">{unreadable}</Notice>;
  const change = (changed: Partial<Settings>) =>
    submit(() => call('desktop.set', { ...view, ...changed }).then(() => setVersion(version + 1)));
  const problem = error ?? view.fault ?? view.problem;
  return (
    <>
      <Heading>Quick thread and tray</Heading>
      <Setting label="Shortcut, from any app">
        <Button
          aria-label={`Quick thread shortcut: ${view.shortcut ?? 'none'}`}
          onClick={() => setListening(true)}
          onBlur={() => setListening(false)}
          onKeyDown={(event) => {
            const shortcut = toAccelerator(event);
            if (!listening || (!shortcut && event.key !== 'Escape')) return;
            event.preventDefault();
            event.stopPropagation();
            setListening(false);
            if (shortcut) change({ shortcut });
          }}
        >
          {listening ? 'Press the keys…' : (view.shortcut ?? 'Set a shortcut')}
        </Button>
        {view.shortcut !== null && (
          <Button variant="quiet" onClick={() => change({ shortcut: null })}>
            Turn off
          </Button>
        )}
      </Setting>
      {problem && <Notice tone="warning">{problem}</Notice>}
      <Checkbox checked={view.close_to_tray} onChange={(close_to_tray) => change({ close_to_tray })}>
        Keep running when the window is closed. With no tray, launch Clew again to get it back.
      </Checkbox>
      <Checkbox checked={view.notifications} onChange={(notifications) => change({ notifications })}>
        Notify me of finished turns, approvals and questions while Clew is in the background.
      </Checkbox>
    </>
  );
}
