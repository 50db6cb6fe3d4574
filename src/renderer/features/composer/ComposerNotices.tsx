import { GitFork, X } from 'lucide-react';
import { useState } from 'react';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useCommands } from '../commands/index.ts';
import { forkWithDraft } from '../context/index.ts';
import { offersModels } from '../models/index.ts';
import { useModels } from '../settings/index.ts';
import { useDraft, useThread, useThreadView, useTurnOptions } from '../thread-view/index.ts';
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
  const view = useThreadView();
  const id = useThread(({ thread, live }) =>
    !live && contextShare(thread?.last_usage) >= NEARLY_FULL ? thread?.id : undefined,
  );
  const { agent } = useTurnOptions();
  const [dismissed, setDismissed] = useState<string[]>([]);
  if (id === undefined || dismissed.includes(id)) return null;
  const actions = (
    <>
      <Button icon={GitFork} onClick={() => toastOnError(forkWithDraft(view, id))}>
        Fork
      </Button>
      {agent === 'assistant' && <Button onClick={() => commands.run('context.summarise')}>Summarise</Button>}
      <IconButton label="Dismiss" icon={X} onClick={() => setDismissed([...dismissed, id])} />
    </>
  );
  return (
    <Notice tone="info" title="The context is nearly full." actions={actions}>
      A fork starts fresh and can look up everything said here.
    </Notice>
  );
}
