import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useCommands } from '../commands/index.ts';
import { useSettings } from './settings-store.ts';

export function SettingsProblem() {
  const commands = useCommands();
  const problem = useSettings((view) => view.problem);
  return (
    problem && (
      <Notice
        tone="warning"
        title="Settings cannot be read."
        actions={<Button onClick={() => commands.run('home.reveal')}>Open folder</Button>}
      >
        {problem} No model is used until the file is mended or removed.
      </Notice>
    )
  );
}
