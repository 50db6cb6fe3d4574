import { GitFork } from 'lucide-react';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useCommands } from '../commands/index.ts';
import { offersModels } from '../models/index.ts';
import { useModels } from '../settings/index.ts';
import { useDraft, useThread, useTurnOptions } from '../thread-view/index.ts';
import { contextShare, NEARLY_FULL } from './context.logic.ts';

export function SaveError() {
  const turn = useThread(({ live }) => live?.unsaved);
  const draft = useDraft(({ sendError, saveError }) =>
    sendError?.code === 'not_saved' ? sendError.message : saveError,
  );
  const reason = turn ?? draft;
  return (
    reason && (
      <Notice tone="danger" title="Not saved.">
        {reason} {turn ? 'Clew keeps trying; leave it open.' : 'Your text is still here.'}
      </Notice>
    )
  );
}

export function SendError() {
  const commands = useCommands();
  const sendError = useDraft((state) => state.sendError);
  const { catalog } = useModels();
  const { model } = useTurnOptions();
  if (!sendError || sendError.code === 'not_saved') return null;
  if (sendError.code !== 'no_model') {
    return (
      <Notice tone="danger" title="Not sent.">
        {sendError.message}
      </Notice>
    );
  }
  if (catalog?.default_model && model === null) return null;
  const toChoose = model === null && offersModels(catalog);
  const action = (
    <Button variant="primary" onClick={() => commands.run(toChoose ? 'model.choose' : 'model.connect')}>
      {toChoose ? 'Choose a model' : 'Connect a model'}
    </Button>
  );
  const nothingSetUp = model === null && !catalog?.providers.some(({ connected }) => connected);
  return (
    <Notice tone="info" title="Your message is kept." actions={action}>
      {nothingSetUp ? 'Connect a model to send it.' : sendError.message}
    </Notice>
  );
}

export function ContextWarning() {
  const commands = useCommands();
  const share = useThread(({ thread, live }) => (live ? 0 : contextShare(thread?.last_usage)));
  if (share < NEARLY_FULL) return null;
  const fork = (
    <Button icon={GitFork} onClick={() => commands.run('thread.fork')}>
      Fork
    </Button>
  );
  return (
    <Notice tone="info" title="The context is nearly full." actions={fork}>
      A fork starts fresh and can look up everything said here.
    </Notice>
  );
}
