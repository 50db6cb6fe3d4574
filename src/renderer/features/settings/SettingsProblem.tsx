import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useCommands } from '../commands/index.ts';
import { useSettings } from './settings-store.ts';

export function SettingsProblem() {
  const commands = useCommands();
  const { problem, faults } = useSettings();
  if (!problem && faults.length === 0) return null;
  return (
    <Notice
      tone="warning"
      title={problem ? 'Settings cannot be read.' : 'Not all settings can be used.'}
      actions={<Button onClick={() => commands.run('home.reveal')}>Open folder</Button>}
    >
      {problem ? `${problem} No model is used until the file is mended or removed.` : faults.join(' ')}
    </Notice>
  );
}
