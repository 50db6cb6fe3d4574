// Going from thread to thread by keyboard. It works whether or not the sidebar shows.
import { failedWith } from '../../../shared/errors.ts';
import { call } from '../../bridge/client.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import { openThread, type ThreadView } from '../thread-view/index.ts';
import { useWindow } from '../window/index.ts';
import { neighbourOf, threadsOf } from './groups.logic.ts';
import { VisitHistory } from './history.logic.ts';
import { listedGroups } from './sidebar-store.ts';
import { useStatuses } from './status-store.ts';
import { nextNeedingUser } from './status.logic.ts';

const isGone = (id: string): Promise<boolean> =>
  call('threads.page', { id, anchor: { before: 0 }, limit: 1 }).then(
    () => false,
    (error: unknown) => failedWith(error, 'not_found'),
  );

export class Navigation {
  readonly #view: ThreadView;
  readonly #history = new VisitHistory();

  constructor(view: ThreadView) {
    this.#view = view;
    view.thread.subscribe(({ id }, before) => id === before.id || this.#history.visit(id));
  }

  async toNeighbour(direction: 1 | -1): Promise<void> {
    const { folded } = useWindow.getState().window;
    const id = neighbourOf(listedGroups(), folded, this.#view.thread.state.id, direction);
    if (id !== undefined) await openThread(this.#view, id);
  }

  async toNextNeedingUser(): Promise<void> {
    const ids = threadsOf(listedGroups()).map(({ id }) => id);
    const id = nextNeedingUser(ids, useStatuses.getState(), this.#view.thread.state.id);
    if (id === undefined) toast({ text: 'No other thread needs you.' });
    else await openThread(this.#view, id);
  }

  /** Passes over threads that have been deleted since. */
  async throughHistory(direction: 'back' | 'forward'): Promise<void> {
    for (let id = this.#history.step(direction); id !== undefined; id = this.#history.step(direction)) {
      if (!(await isGone(id))) return openThread(this.#view, id);
      this.#history.forget(id);
    }
  }
}
