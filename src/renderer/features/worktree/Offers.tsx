// What is asked above the composer before a thread's first message: whether to use a worktree, and what it gets.
import { useReducer, type MouseEvent } from 'react';
import { countOf, oneLine } from '../../../shared/text.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useSidebar } from '../sidebar/index.ts';
import { useThreadView, useTurnOptions } from '../thread-view/index.ts';

const TITLE_CHARACTERS = 40;

function SharedFolder({ project }: { project: string }) {
  const { drafts } = useThreadView();
  const version = useSidebar((state) => state.version);
  const { value: [title, ...others] = [], pending } = useCall('worktree.atWorkIn', { project }, version);
  if (pending || title === undefined) return null;
  function choose(worktree: false | object) {
    drafts.current.setOptions({ worktree });
    drafts.focusComposer();
  }
  const who =
    others.length > 0
      ? `${countOf(others.length + 1, 'thread')} are`
      : `“${oneLine(title, TITLE_CHARACTERS)}” is`;
  return (
    <Notice
      tone="info"
      actions={
        <>
          <Button onClick={() => choose({})}>Use a worktree</Button>
          <Button variant="quiet" onClick={() => choose(false)}>
            Work here
          </Button>
        </>
      }
    >
      {who} at work in this folder.
    </Notice>
  );
}

function IgnoredFiles({ project }: { project: string }) {
  const { drafts } = useThreadView();
  const [version, refresh] = useReducer((count: number) => count + 1, 0);
  const { value, error, pending } = useCall('worktree.offer', { project }, version);
  const problem = error ?? value?.problem;
  if (pending) return null;
  if (problem) return <Notice tone="warning">{problem}</Notice>;
  const names = value?.usual_includes ?? [];
  if (names.length === 0) return null;
  function answer({ detail }: MouseEvent, include: string[]) {
    // This takes the place of the offer of a worktree, and the second click on that is no answer.
    if (detail > 1) return;
    toastOnError(call('worktree.saveSettings', { project, change: { include } }).then(refresh));
    drafts.focusComposer();
  }
  return (
    <Notice
      tone="info"
      actions={
        <>
          <Button onClick={(event) => answer(event, names)}>Copy</Button>
          <Button variant="quiet" onClick={(event) => answer(event, [])}>
            Leave out
          </Button>
        </>
      }
    >
      Git ignores {new Intl.ListFormat('en').format(names)}. Copy {names.length > 1 ? 'them' : 'it'} into this
      project’s worktrees?
    </Notice>
  );
}

export function Offers({ project, inWorktree }: { project: string; inWorktree: boolean }) {
  const isChosen = useTurnOptions().worktree !== undefined;
  if (inWorktree) return <IgnoredFiles project={project} />;
  return !isChosen && <SharedFolder project={project} />;
}
