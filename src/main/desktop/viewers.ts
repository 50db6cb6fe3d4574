// The open windows: which thread each shows, and passing on to them what happens in the home.
import { BrowserWindow, type WebContents } from 'electron';
import type { Surface } from '../../shared/ipc/app-calls.ts';
import { PUSH_CHANNEL } from '../../shared/ipc/channels.ts';
import type { Push } from '../../shared/ipc/contract.ts';
import { WINDOW_SENDER, type Sender } from '../conversation/turn/sender.ts';
import type { Lock } from '../disk/lock.ts';
import type { Home } from '../home/open-home.ts';

const FRAME_MS = 16;

export class Viewer {
  readonly contents: WebContents;
  readonly surface: Surface;
  readonly #started = Promise.withResolvers<undefined>();
  readonly #waiting: Push[] = [];
  #frame: NodeJS.Timeout | undefined;
  #thread: { id: string; open: Lock | undefined } | undefined;

  constructor(contents: WebContents, surface: Surface) {
    this.contents = contents;
    this.surface = surface;
  }

  /** Resolves once the page is listening for pushes. */
  get started(): Promise<void> {
    return this.#started.promise;
  }

  /** The page listens from the moment its first call is answered, which is after this turn of the event loop. */
  markStarted(): void {
    setImmediate(() => this.#started.resolve(undefined));
  }

  get thread(): string | undefined {
    return this.#thread?.id;
  }

  show(thread: { id: string; open: Lock | undefined } | undefined): void {
    this.#thread?.open?.release();
    this.#thread = thread;
  }

  /** The first goes at once. Those that follow within a frame go together, so that the page draws once for them. */
  push(push: Push): void {
    this.#waiting.push(push);
    if (!this.#frame) this.flush();
  }

  flush(): void {
    const pushes = this.#waiting.splice(0);
    if (pushes.length === 0 || this.contents.isDestroyed() || this.contents.isCrashed()) return;
    this.contents.send(PUSH_CHANNEL, pushes);
    this.#frame ??= setTimeout(() => {
      this.#frame = undefined;
      this.flush();
    }, FRAME_MS);
  }
}

export class Viewers {
  readonly sender: Sender = {
    ...WINDOW_SENDER,
    watches: (id) =>
      this.#showing(id).some(({ contents }) => BrowserWindow.fromWebContents(contents)?.isFocused()),
  };
  readonly #home: Home;
  readonly #viewers = new Map<WebContents, Viewer>();

  constructor(home: Home) {
    this.#home = home;
    home.turns.on('update', (id, update) => this.#toThread(id, { type: 'turn.update', id, update }));
    home.turns.on('queue', (id, queue) => this.#toThread(id, { type: 'queue.changed', id, queue }));
    home.turns.on('status', (id, status) => this.toAll({ type: 'thread.status', id, status }));
    home.threads.on('changed', (id) => void this.#threadChanged(id));
    home.changes.on('threads', (ids) => {
      this.toAll({ type: 'list.changed' });
      // A turn that runs in this process has already pushed its own updates.
      for (const id of ids) if (!home.turns.running(id)) void this.#threadChanged(id);
    });
  }

  add(contents: WebContents, surface: Surface): Viewer {
    const viewer = new Viewer(contents, surface);
    this.#viewers.set(contents, viewer);
    contents.once('destroyed', () => {
      viewer.show(undefined);
      this.#viewers.delete(contents);
    });
    return viewer;
  }

  of(contents: WebContents): Viewer | undefined {
    return this.#viewers.get(contents);
  }

  toAll(push: Push): void {
    for (const viewer of this.#viewers.values()) viewer.push(push);
  }

  toOthersShowing(id: string, sender: Viewer, push: Push): void {
    for (const viewer of this.#showing(id)) if (viewer !== sender) viewer.push(push);
  }

  #showing(id: string): Viewer[] {
    return [...this.#viewers.values()].filter(({ thread }) => thread === id);
  }

  #toThread(id: string, push: Push): void {
    for (const viewer of this.#showing(id)) viewer.push(push);
  }

  async #threadChanged(id: string): Promise<void> {
    const { threads, turns } = this.#home;
    if (this.#showing(id).length === 0) return;
    // A read fails once the thread is deleted. For any other cause, the page keeps what it shows.
    const thread =
      turns.running(id)?.reader.detail ??
      (await threads.read(id, ({ detail }) => detail).catch(() => undefined));
    if (thread) this.#toThread(id, { type: 'thread.changed', thread });
    else if (!threads.exists(id)) this.#toThread(id, { type: 'thread.deleted', id });
  }
}
