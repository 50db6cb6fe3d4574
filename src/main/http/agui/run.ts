// One AG-UI run: a turn for the messages that are new or, with none, the thread as it stands.
import { DEFAULT_AGENT } from '../../../shared/api.ts';
import { ClewError, toFailure } from '../../../shared/errors.ts';
import type { Thread } from '../../../shared/thread.ts';
import { checkReadable } from '../../conversation/read-thread.ts';
import { ownerFor, readAs } from '../../conversation/remote/access.ts';
import { FollowedThread } from '../../conversation/remote/followed-thread.ts';
import { History } from '../../conversation/remote/history.ts';
import { checkSameAgent } from '../../conversation/remote/owned-threads.ts';
import { isStillGranted, remoteRun, type RemoteRun } from '../../conversation/remote/remote-run.ts';
import { stopWhenRevoked } from '../../conversation/remote/revocation.ts';
import { sendOnce } from '../../conversation/send-once.ts';
import type { SendRequest } from '../../conversation/turn/send-request.ts';
import type { NamedPrompt } from '../../conversation/turn/thread-run.ts';
import type { Caller } from '../../store/settings/api-tokens.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Api } from '../api.ts';
import { shownTo } from '../failures.ts';
import type { HttpContext } from '../route.ts';
import { eventStream } from './event-stream.ts';
import { planRun, toPrompts, trailing, type Plan } from './new-prompts.ts';
import { RunEvents, type Ending } from './run-events.ts';
import type { RunInput } from './run-input.ts';
import { Translator } from './translator.ts';
import { upToDate, type Known } from './up-to-date.ts';

const COMPLETED: Ending = { status: 'completed' };
const failed = (code: string, message: string): Ending => ({ status: 'failed', error: { code, message } });
const ELSEWHERE = failed('busy', 'A turn is running in this thread in another process. Ask again later.');
const STOPPING = failed('unavailable', 'The server is stopping. What has been said is kept.');

/** In an object, so that it can be returned from an async function without being waited for. */
interface Started {
  done: Promise<Ending>;
}

interface Read {
  history: History;
  plan: Plan;
  /** Set if the client is up to date. */
  known: Known | undefined;
}

const over = (ending: Ending): Started => ({ done: Promise.resolve(ending) });

/** Whatever is refused is refused with a status, before the stream opens. The turn does not depend on the stream. */
export async function answerRun(
  api: Api,
  http: HttpContext,
  caller: Caller,
  input: RunInput,
  key: string | undefined,
): Promise<Response> {
  const events = new RunEvents(input);
  const run = new Run(api, caller, input, events, new URL(http.req.url).origin);
  const release = api.slots.take(caller.user_id);
  const start = () => (key === undefined ? run.start() : run.startOnce(key));
  const { done } = await api.home.blobs.holds.during(start).catch((error: unknown) => {
    release();
    throw error;
  });

  const shown = ({ status, error }: Ending) => ({ status, error: error && shownTo(caller, error) });
  const end = (ending: Ending) => events.end(shown(ending));
  const stop = () => end(STOPPING);
  if (api.stopping.aborted) stop();
  api.stopping.addEventListener('abort', stop);
  void done.then((ending) => {
    release();
    api.stopping.removeEventListener('abort', stop);
    end(ending);
  });
  const pieces = events.pieces((error) => {
    api.home.errors.recordIfInternal('http', error);
    return shown({ status: 'failed', error: toFailure(error) });
  });
  return eventStream(http, api.home.clock, pieces);
}

class Run {
  readonly #api: Api;
  readonly #caller: Caller;
  readonly #input: RunInput;
  readonly #events: RunEvents;
  readonly #origin: string;
  readonly #remote: RemoteRun;

  constructor(api: Api, caller: Caller, input: RunInput, events: RunEvents, origin: string) {
    this.#api = api;
    this.#caller = caller;
    this.#input = input;
    this.#events = events;
    this.#origin = origin;
    const { agent = DEFAULT_AGENT, user_id } = input.forwardedProps ?? {};
    this.#remote = remoteRun(api.home.settings, ownerFor(caller, user_id) ?? caller.user_id, agent);
  }

  /** A client may well make new ids for a retry, so requests are compared by their content. */
  async startOnce(key: string): Promise<Started> {
    const { threadId, messages } = this.#input;
    const said = messages.map((message) => [message.role, 'content' in message ? message.content : null]);
    const once = {
      user_id: this.#remote.sender.user_id,
      key,
      request: [threadId, this.#remote.options.agent, said],
    };
    const sent = await sendOnce(this.#api.home, once, (accepted) => this.start(accepted));
    if (!('repeat' in sent)) return sent;
    const { receipt, entries } = sent.repeat;
    this.#begin(receipt.thread_id, await this.#withHistory(receipt.thread_id, (history) => history));
    return over(entries.find((entry) => entry.type === 'turn_end') ?? { status: 'interrupted' });
  }

  async start(accepted?: SendRequest['accepted']): Promise<Started> {
    const { admission, home } = this.#api;
    const { thread, prompts = [] } = await this.#findThread();
    if (!thread) return over(COMPLETED);
    checkSameAgent(thread, this.#remote.options.agent);
    return admission.run(thread.id, async () => {
      const read = await this.#read(thread.id);
      const { fresh, repeated } = read.plan;
      const ready = prompts.length === fresh.length ? prompts : await toPrompts(home.blobs, fresh);
      const last = ready.at(-1);
      if (last) return this.#send(thread.id, read, last, { preceding: ready.slice(0, -1), accepted });
      return this.#show(thread.id, read, repeated?.prompt.id);
    });
  }

  /** A thread is made only for a run that can begin. Checking that yields its prompts. */
  async #findThread(): Promise<{ thread: Thread | undefined; prompts?: NamedPrompt[] }> {
    const { owned, home } = this.#api;
    const { options, sender } = this.#remote;
    const { user_id } = sender;
    const name = this.#input.threadId;
    const known = (await owned.byId(user_id, name)) ?? (await owned.cached(user_id, name));
    if (known) return { thread: known };

    let prompts: NamedPrompt[];
    try {
      prompts = await toPrompts(home.blobs, planRun(this.#input, new History()).fresh);
      if (prompts.length > 0) await (await home.agents.named(options.agent)).prepare(options);
    } catch (error) {
      // In a thread that the cache had missed, the message at fault may not be a new one.
      const thread = await owned.find(user_id, name);
      if (!thread) throw error;
      return { thread };
    }
    if (prompts.length === 0) return { thread: await owned.find(user_id, name) };
    return { thread: await owned.open({ user_id, agent: options.agent, client_thread_id: name }), prompts };
  }

  #read(id: string): Promise<Read> {
    return this.#withHistory(id, async (history, thread) => {
      const plan = planRun(this.#input, history);
      const fresh = new Set(plan.fresh.map((message) => message.id));
      const held = this.#input.messages.filter((message) => !fresh.has(message.id));
      // A request has no room for all of a very long thread. One with nothing new asks for the whole.
      return { history, plan, known: await upToDate(thread, held, { endSuffices: fresh.size > 0 }) };
    });
  }

  #withHistory<T>(id: string, use: (history: History, thread: ThreadReader) => T | Promise<T>): Promise<T> {
    const { messages, runId } = this.#input;
    const promptIds = new Set(trailing(messages).map((message) => message.id));
    return readAs(this.#api.home, this.#caller, id, async (thread) => {
      checkReadable(thread);
      return use(await History.of(thread, promptIds, runId), thread);
    });
  }

  async #send(
    id: string,
    { history, known }: Read,
    last: NamedPrompt,
    { preceding, accepted }: Pick<SendRequest, 'preceding' | 'accepted'>,
  ): Promise<Started> {
    const { options, sender } = this.#remote;
    const files = [...(preceding ?? []), last].flatMap(({ attachments }) => attachments);
    if (files.length > 0) {
      const { attachmentWarnings } = await import('../../conversation/attachment-check.ts');
      this.#events.warn(await attachmentWarnings(this.#api.home, options, files));
    }
    let prompt_seq = 0;
    const started = await this.#api.home.turns.send({
      thread_id: id,
      prompt: last,
      preceding,
      message_id: last.id,
      run_id: this.#input.runId,
      options,
      sender,
      accepted: async (thread, prompt) => {
        prompt_seq = prompt.seq;
        await accepted?.(thread, prompt);
        this.#begin(id, history, known);
      },
      check(thread) {
        if (history.isOvertaken(thread))
          throw new ClewError('busy', 'This thread has just changed. Send again.');
      },
    });
    const { home } = this.#api;
    const work = { thread: id, prompt_seq, sender, done: started.done, isRevoked: () => this.#isRevoked() };
    stopWhenRevoked(home, work).catch((error: unknown) => home.errors.recordIfInternal('http', error));
    return started;
  }

  #isRevoked(): boolean {
    const { home, tokens } = this.#api;
    const { operator, user_id } = this.#caller;
    const hasToken = operator || tokens.holders().some((holder) => holder.user_id === user_id);
    return !hasToken || !isStillGranted(home.settings, this.#remote);
  }

  /** Joins the turn that is running here, if one is. Otherwise a request that repeats a prompt ends as that prompt's turn did. */
  async #show(id: string, read: Read, repeatedId: string | undefined): Promise<Started> {
    const { turns } = this.#api.home;
    // The turn may have ended while the thread was being read.
    const { history, known } = read.history.turnOpen && !turns.running(id) ? await this.#read(id) : read;
    const done = turns.running(id)?.done;
    this.#begin(id, history, done ? undefined : known);
    if (done) return { done };
    const end = repeatedId === undefined ? undefined : history.byPromptId.get(repeatedId)?.end;
    return over(end ?? (history.turnOpen ? ELSEWHERE : COMPLETED));
  }

  #begin(id: string, history: History, known?: Known): void {
    const { home } = this.#api;
    const blobsUrl = `${this.#origin}/v1/threads/${encodeURIComponent(id)}/blobs`;
    this.#events.begin({
      thread: new FollowedThread(home, id, history),
      known,
      newTranslator: (callIds) => new Translator(home.blobs, blobsUrl, callIds),
    });
  }
}
