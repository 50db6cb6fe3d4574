import { ChevronDown } from 'lucide-react';
import { useWindow } from '../../features/window/window-store.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { runCommand } from '../commands/handlers.ts';
import { EFFORTS, MODES } from '../../features/composer/choices.ts';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { DesktopSettings } from '../../features/desktop/DesktopSettings.tsx';
import { Button } from '../../ui/Button.tsx';
import { SegmentedControl } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading, Setting } from '../../ui/Setting.tsx';
import { updateSettings, useSettings } from '../../features/settings/settings-store.ts';

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

export function GeneralSettings() {
  const { settings } = useSettings();
  const version = useWindow((app) => app.version);
  const { error, submit } = useSubmit();
  const change = (changed: Parameters<typeof updateSettings>[0]) => submit(() => updateSettings(changed));
  return (
    <>
      {error && <Notice tone="danger">{error}</Notice>}
      <Setting label="Theme">
        <SegmentedControl
          label="Theme"
          choices={THEMES}
          value={settings.theme}
          onChange={(theme) => change({ theme })}
        />
      </Setting>
      <Heading>New threads</Heading>
      <Setting label="Model">
        <Button onClick={() => openDialog({ kind: 'default-model' })}>
          {settings.model ?? 'Automatic'} <ChevronDown />
        </Button>
      </Setting>
      <Setting label="Reasoning effort">
        <SegmentedControl
          label="Reasoning effort"
          choices={EFFORTS}
          value={settings.effort}
          onChange={(effort) => change({ effort })}
        />
      </Setting>
      <Setting label="Permissions">
        <SegmentedControl
          label="Permissions"
          choices={MODES}
          value={settings.mode}
          onChange={(mode) => change({ mode })}
        />
      </Setting>
      <DesktopSettings />
      <Heading>Clew {version}</Heading>
      <Setting label="Threads, settings and keys are plain files on this computer.">
        <Button onClick={() => runCommand('home.reveal')}>Open data folder</Button>
      </Setting>
    </>
  );
}
