// The threads of the API's users: one for each of a client's names, and no more than the limit.
import { join } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import { LOCAL_USER } from '../../../shared/ids.ts';
import { API_LIMITS } from '../../../shared/limits.ts';
import type { NewEvent } from '../../../shared/log/events.ts';
import type { Thread } from '../../../shared/thread.ts';
import { waitForLock, type Lock } from '../../disk/lock.ts';
import { Serial } from '../../disk/serial.ts';
import { toTitle } from '../../store/threads/summary.ts';
import { forkThread } from '../fork/fork.ts';
import type { Recovery, Stores } from '../stores.ts';

export interface WantedThread {
  user_id: string;
  agent: string;
  client_thread_id: string | null;
  title?: string;
}

interface Job {
  owner: string;
  /** Never rejects. It adds to the list any thread that it makes. */
  run(owned: Thread[]): Promise<void>;
  fail(error: unknown): void;
}

type OwnedStores = Stores<Recovery | 'blobs' | 'picker' | 'transcripts'>;

export class OwnedThreads {
  readonly #stores: OwnedStores;
  readonly #waiting: Job[] = [];
  readonly #batches = new Serial();

  constructor(stores: OwnedStores) {
    this.#stores = stores;
  }

  /** The thread with this id, if it is the owner's. */
  async byId(owner: string, id: string): Promise<Thread | undefined> {
    const thread = await this.#stores.threads.read(id, (reader) => reader.thread).catch(() => undefined);
    return thread?.user_id === owner ? thread : undefined;
  }

  /** Costs the same however many threads there are, but misses what the cache has not seen. */
  async cached(owner: string, client_thread_id: string): Promise<Thread | undefined> {
    const [row] = (await this.#stores.picker.list({ user_id: owner, client_thread_id, limit: 1 })).items;
    const thread = row && (await this.byId(owner, row.id));
    return thread?.client_thread_id === client_thread_id ? thread : undefined;
  }

  find(owner: string, client_thread_id: string): Promise<Thread | undefined> {
    return this.#withOwned(owner, (owned) => Promise.resolve(named(owned, client_thread_id)));
  }

  /** The owner's thread of that name, or a new one. */
  async open({ title = '', ...header }: WantedThread): Promise<Thread> {
    const { threads } = this.#stores;
    const { user_id, client_thread_id } = header;
    const events: NewEvent[] = toTitle(title) === '' ? [] : [{ type: 'title', title: toTitle(title) }];
    const create = async () => threads.read(await threads.create(header, events), ({ thread }) => thread);
    const cached = client_thread_id === null ? undefined : await this.cached(user_id, client_thread_id);
    const thread =
      cached ??
      (await this.#withOwned(
        user_id,
        async (owned) => named(owned, client_thread_id) ?? (await add(user_id, owned, create)),
      ));
    checkSameAgent(thread, header.agent);
    return thread;
  }

  fork({ id, user_id }: Thread, throughSeq?: number): Promise<Thread> {
    const create = async () => (await forkThread(this.#stores, id, throughSeq)).thread;
    return this.#withOwned(user_id, (owned) => add(user_id, owned, create));
  }

  /** Runs `work` on the owner's threads as they are on disk, while no server can add to them. */
  #withOwned<T>(owner: string, work: (owned: Thread[]) => Promise<T>): Promise<T> {
    return new Promise((resolve, fail) => {
      const job: Job = { owner, fail, run: (owned) => work(owned).then(resolve, fail) };
      if (this.#waiting.push(job) === 1) void this.#batches.run(() => this.#runWaiting());
    });
  }

  /** Scanning the folder is the costly part, so concurrent callers share one scan. */
  async #runWaiting(): Promise<void> {
    const { picker, threads } = this.#stores;
    const jobs = this.#waiting.splice(0);
    const byOwner = Map.groupBy(jobs, ({ owner }) => owner);
    let lock: Lock | undefined;
    try {
      lock = await waitForLock(join(threads.folder, 'locks', 'adding'));
      const { items } = await picker.listReconciled({
        user_id: byOwner.size === 1 ? jobs[0]?.owner : undefined,
      });
      const threadsOf = Map.groupBy(items, ({ user_id }) => user_id);
      await Promise.all(
        byOwner.entries().map(async ([owner, own]) => {
          const owned = threadsOf.get(owner) ?? [];
          for (const job of own) await job.run(owned);
        }),
      );
    } catch (error) {
      for (const job of jobs) job.fail(error);
    } finally {
      lock?.release();
    }
  }
}

const named = (owned: Thread[], name: string | null) =>
  name === null ? undefined : owned.find(({ client_thread_id }) => client_thread_id === name);

async function add(owner: string, owned: Thread[], create: () => Promise<Thread>): Promise<Thread> {
  if (owner !== LOCAL_USER && owned.length >= API_LIMITS.threads)
    throw new ClewError('limit', `A user has at most ${API_LIMITS.threads} threads. Delete one first.`);
  const thread = await create();
  owned.push(thread);
  return thread;
}

export function checkSameAgent(thread: Thread, agent: string): void {
  if (thread.agent !== agent)
    throw new ClewError(
      'conflict',
      `agent: This thread is with "${thread.agent}", and cannot change its agent.`,
    );
}
