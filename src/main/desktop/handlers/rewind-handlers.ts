import type { rewindCalls } from '../../../shared/ipc/rewind-calls.ts';
import { forkThread } from '../../conversation/fork/fork.ts';
import { excerptOfBranch, listBranches, switchersOf } from '../../conversation/rewind/branches.ts';
import { keptPrompts, listCheckpoints } from '../../conversation/rewind/checkpoint-rows.ts';
import { eraseRewound } from '../../conversation/rewind/erase.ts';
import { previewRemoval } from '../../conversation/rewind/forget-files.ts';
import { diffOfTurn, previewRewind, summarizeCheckpoints } from '../../conversation/rewind/preview.ts';
import { rewindThread } from '../../conversation/rewind/rewind.ts';
import type { Desktop, Handlers } from './handlers.ts';

export const rewindHandlers = ({ home }: Desktop): Handlers<typeof rewindCalls> => ({
  'rewind.list': ({ id }) => listCheckpoints(home, id),
  'rewind.summaries': ({ id, turns }) => summarizeCheckpoints(home, id, turns),
  'rewind.kept': ({ id }) => keptPrompts(home, id),
  'rewind.preview': ({ id, request }) => previewRewind(home, id, request),
  'rewind.diff': (versions) => home.checkpoints.diff(versions),
  'rewind.turnDiff': ({ id, seq, path }) => diffOfTurn(home, id, seq, path),
  'rewind.run': ({ id, request }) => rewindThread(home, id, request),
  'rewind.removalPreview': ({ id, action, branch }) => previewRemoval(home, id, action, branch),
  'rewind.erase': ({ id, with_forks, ...rest }) => eraseRewound(home, id, { withForks: with_forks, ...rest }),
  'branches.list': ({ id }) => home.threads.read(id, listBranches),
  'branches.excerpt': ({ id, branch, seq }) =>
    home.threads.read(id, (thread) => excerptOfBranch(thread, branch, seq)),
  'branches.switchers': ({ id, first_turn, last_turn }) =>
    home.threads.read(id, (thread) => switchersOf(thread, first_turn, last_turn)),
  'threads.fork': async ({ id, through_seq }) => (await forkThread(home, id, through_seq)).thread,
});
