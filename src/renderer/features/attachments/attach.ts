// Brings files into the draft of the thread that was on show when they were given.
import { create } from 'zustand';
import type { Attachment } from '../../../shared/log/content.ts';
import { call, onPush } from '../../bridge/client.ts';
import type { DraftKeeper } from '../composer/draft-keeper.ts';
import { focusComposer, refill, useDraft } from '../composer/draft-store.ts';
import { currentOptions } from '../composer/turn-options.ts';
import { toastError } from '../../ui/toasts/toast-store.ts';
import { folderName } from '../../ui/format.logic.ts';

/** A file that is still being stored. */
export interface Arrival {
  token: string;
  name: string;
  percent: number;
  keeper: DraftKeeper;
  /** Resolves to whether it joined the draft. */
  done: Promise<boolean>;
}

export const useArrivals = create<{ arrivals: Arrival[] }>(() => ({ arrivals: [] }));

const change = (edit: (arrivals: Arrival[]) => Arrival[]) =>
  useArrivals.setState(({ arrivals }) => ({ arrivals: edit(arrivals) }));
const forget = (token: string) => change((arrivals) => arrivals.filter((arrival) => arrival.token !== token));

function receive(name: string, store: (token: string) => Promise<Attachment>): Promise<boolean> {
  const { keeper } = useDraft.getState();
  if (!keeper) return Promise.resolve(false);
  const token = crypto.randomUUID();
  const isWanted = () => useArrivals.getState().arrivals.some((arrival) => arrival.token === token);
  const unsubscribe = onPush('attach.progress', (progress) => {
    if (progress.token === token)
      change((all) =>
        all.map((arrival) => (arrival.token === token ? { ...arrival, percent: progress.percent } : arrival)),
      );
  });
  // Files join the draft in the order given, whichever is stored first.
  const done = Promise.all([store(token), arrivalsOf(keeper)])
    .then(
      ([attachment]) => {
        if (isWanted()) void refill({ text: '', attachments: [attachment] }, keeper);
        return isWanted();
      },
      (error: unknown) => {
        if (isWanted()) toastError(error);
        return false;
      },
    )
    .finally(() => {
      unsubscribe();
      forget(token);
    });
  change((arrivals) => [...arrivals, { token, name, percent: 0, keeper, done }]);
  focusComposer();
  return done;
}

export function attachPaths(paths: string[]): void {
  for (const path of paths)
    void receive(folderName(path), (token) => call('attachments.addPath', { token, path }));
}

/** For what is only in memory, such as a screenshot on the clipboard. */
export const attachContent = (name: string, content: Blob): Promise<boolean> =>
  receive(name, async () =>
    call('attachments.addBytes', { name, bytes: new Uint8Array(await content.arrayBuffer()) }),
  );

/** Attaches those that are only in memory, and returns the paths of the rest. */
export function pathsOf(files: Iterable<File>): string[] {
  return [...files].flatMap((file) => {
    const path = window.clew.pathOf(file);
    if (path === '') void attachContent(file.name, file);
    return path || [];
  });
}

export async function chooseAttachments(): Promise<void> {
  attachPaths(await call('attachments.choose', { from: currentOptions().project }));
}

export function cancelArrival({ token }: Arrival): Promise<void> {
  forget(token);
  return call('attachments.cancel', { token });
}

/** Undefined if nothing is on its way into the draft. Otherwise resolves to whether all of it arrived. */
export function arrivalsOf(keeper: DraftKeeper): Promise<boolean> | undefined {
  const waiting = useArrivals.getState().arrivals.filter((arrival) => arrival.keeper === keeper);
  return waiting.length === 0
    ? undefined
    : Promise.all(waiting.map(({ done }) => done)).then((all) => all.every(Boolean));
}
