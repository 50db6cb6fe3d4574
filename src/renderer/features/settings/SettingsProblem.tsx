import { runCommand } from '../../app/commands/handlers.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useSettings } from './settings-store.ts';

export function SettingsProblem() {
  const problem = useSettings((view) => view.problem);
  return (
    problem && (
      <Notice
        tone="warning"
        title="Settings cannot be read."
        actions={<Button onClick={() => runCommand('home.reveal')}>Open folder</Button>}
      >
        {problem} No model is used until the file is mended or removed.
      </Notice>
    )
  );
}
