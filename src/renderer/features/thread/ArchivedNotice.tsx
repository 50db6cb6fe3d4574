import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useCommands } from '../commands/index.ts';
import { useThread } from '../thread-view/index.ts';

export function ArchivedNotice() {
  const commands = useCommands();
  const archived = useThread(({ thread }) => thread?.archived);
  return (
    archived && (
      <Notice tone="info" actions={<Button onClick={() => commands.run('thread.archive')}>Unarchive</Button>}>
        This thread is archived. A new message brings it back.
      </Notice>
    )
  );
}
