import { GitFork } from 'lucide-react';
import { runCommand } from '../../app/commands/handlers.ts';
import { useModels } from '../models/model-store.ts';
import { useThread } from '../thread/thread-store.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { contextShare, NEARLY_FULL } from './context.logic.ts';
import { useDraft } from './draft-store.ts';
import { useTurnOptions } from './turn-options.ts';

export function SaveError() {
  const turn = useThread(({ live }) => live?.unsaved);
  const draft = useDraft(({ refusal, unsaved }) =>
    refusal?.code === 'not_saved' ? refusal.message : unsaved,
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
  const refusal = useDraft((state) => state.refusal);
  const hasDefault = useModels(({ catalog }) => !!catalog?.default_model);
  const { model } = useTurnOptions();
  if (!refusal || refusal.code === 'not_saved') return null;
  if (refusal.code !== 'no_model') {
    return (
      <Notice tone="danger" title="Not sent.">
        {refusal.message}
      </Notice>
    );
  }
  if (hasDefault && model === null) return null;
  const connect = (
    <Button variant="primary" onClick={() => runCommand('model.connect')}>
      Connect a model
    </Button>
  );
  return (
    <Notice tone="info" title="Your message is kept." actions={connect}>
      {model === null ? 'Connect a model to send it.' : refusal.message}
    </Notice>
  );
}

export function ContextWarning() {
  const share = useThread(({ thread, live }) => (live ? 0 : contextShare(thread?.last_usage)));
  if (share < NEARLY_FULL) return null;
  const fork = (
    <Button icon={GitFork} onClick={() => runCommand('thread.fork')}>
      Fork
    </Button>
  );
  return (
    <Notice tone="info" title="The context is nearly full." actions={fork}>
      A fork starts fresh and can look up everything said here.
    </Notice>
  );
}
