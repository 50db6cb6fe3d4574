import { ChevronDown } from 'lucide-react';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { useCommands } from '../../features/commands/index.ts';
import { EFFORTS, MODES } from '../../features/composer/index.ts';
import { DesktopSettings, OpenWithSettings } from '../../features/desktop/index.ts';
import { updateSettings, useSettings } from '../../features/settings/index.ts';
import { useWindow } from '../../features/window/index.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox, SegmentedControl } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading, Setting } from '../../ui/Setting.tsx';

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

export function GeneralSettings({ onChooseModel }: { onChooseModel: () => void }) {
  const commands = useCommands();
  const { settings } = useSettings();
  const version = useWindow((app) => app.version);
  const { error, run } = useSubmit();
  const change = (changed: Parameters<typeof updateSettings>[0]) => run(() => updateSettings(changed));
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
        <Button onClick={onChooseModel}>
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
      <Checkbox
        checked={settings.generate_titles}
        onChange={(generate_titles) => change({ generate_titles })}
      >
        Ask the thread’s own model for a short title. It takes one small request.
      </Checkbox>
      <OpenWithSettings />
      <DesktopSettings />
      <Heading>Clew {version}</Heading>
      <Setting label="Threads, settings and keys are plain files on this computer.">
        <Button onClick={() => commands.run('home.reveal')}>Open data folder</Button>
      </Setting>
    </>
  );
}
