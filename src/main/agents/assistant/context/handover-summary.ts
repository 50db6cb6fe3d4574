// The summary in an external agent's handover, which the thread's own model writes.
import type { Clock } from '../../../../shared/clock.ts';
import { messageOf } from '../../../../shared/errors.ts';
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import type { SummaryTask } from '../../agent.ts';
import { summariseBefore } from './context-fitter.ts';
import type { ModelDirectory } from '../model-directory.ts';
import { loadModel } from '../model.ts';
import { blankSummary } from './request-summary.ts';

/** A thread that has used no model gets none: its text must go to no provider that it was not meant for. */
export async function summariseForHandover(
  host: { models: ModelDirectory; blobs: BlobStore; clock: Clock },
  task: SummaryTask,
  before: number,
): Promise<void> {
  const name = task.thread.summary.model;
  if (name === null) return;
  const model = await host.models
    .choose(name)
    .then((choice) => loadModel(choice, task.signal))
    .catch((error: unknown) => {
      task.signal.throwIfAborted();
      return task.save({ ...blankSummary(task.thread, name, before), error: messageOf(error) });
    });
  if (model) await summariseBefore(model, task, host, before);
}
