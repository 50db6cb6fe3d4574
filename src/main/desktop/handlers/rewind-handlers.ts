import type { rewindCalls } from '../../../shared/ipc/rewind-calls.ts';
import { forkThread } from '../../conversation/fork/fork.ts';
import {
  diffOfTurn,
  diffSinceCheckpoint,
  listCheckpoints,
  previewRewind,
  summarizeCheckpoints,
} from '../../conversation/rewind/checkpoint-rows.ts';
import { eraseRewound } from '../../conversation/rewind/erase.ts';
import { rewindThread, undoRewind } from '../../conversation/rewind/rewind.ts';
import type { Desktop, Handlers } from './handlers.ts';

export const rewindHandlers = ({ home }: Desktop): Handlers<typeof rewindCalls> => ({
  'rewind.list': ({ id }) => listCheckpoints(home, id),
  'rewind.summaries': ({ id, turns }) => summarizeCheckpoints(home, id, turns),
  'rewind.preview': ({ id, turn }) => previewRewind(home, id, turn),
  'rewind.diff': ({ id, turn, path }) => diffSinceCheckpoint(home, id, turn, path),
  'rewind.turnDiff': ({ id, seq, path }) => diffOfTurn(home, id, seq, path),
  'rewind.run': ({ id, ...request }) => rewindThread(home, id, request),
  'rewind.undo': ({ id, seq }) => undoRewind(home, id, seq),
  'rewind.erase': ({ id, with_forks }) => eraseRewound(home, id, { withForks: with_forks }),
  'threads.fork': async ({ id, through_seq }) => (await forkThread(home, id, through_seq)).thread,
});
