// One AG-UI run: a turn for the messages that are new or, with none, the thread as it stands.
import { DEFAULT_AGENT } from '../../../shared/api.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { TurnUpdate } from '../../../shared/live-turn.ts';
import type { Thread } from '../../../shared/thread.ts';
import { checkReadable } from '../../conversation/read-thread.ts';
import { ownerFor, readAs } from '../../conversation/remote/access.ts';
import { History } from '../../conversation/remote/history.ts';
import { checkSameAgent } from '../../conversation/remote/owned-threads.ts';
import { isStillGranted, remoteRun, type RemoteRun } from '../../conversation/remote/remote-run.ts';
import { stopWhenRevoked } from '../../conversation/remote/revocation.ts';
import { sendOnce } from '../../conversation/send-once.ts';
import type { NamedPrompt } from '../../conversation/turn/thread-run.ts';
import type { SendRequest } from '../../conversation/turn/turns.ts';
import type { Caller } from '../../store/settings/api-tokens.ts';
import type { Api } from '../api.ts';
import { shownTo } from '../failures.ts';
import type { HttpContext } from '../route.ts';
import { EventStream } from './event-stream.ts';
import { planRun, toPrompts } from './new-prompts.ts';
import { RunEvents, type Ending } from './run-events.ts';
import type { RunInput } from './run-input.ts';
import { Translator } from './translator.ts';

const COMPLETED: Ending = { status: 'completed' };
const failed = (code: string, message: string): Ending => ({ status: 'failed', error: { code, message } });
const ELSEWHERE = failed('busy', 'A turn is running in this thread in another process. Ask again later.');
const STOPPING = failed('unavailable', 'The server is stopping. What has been said is kept.');

/** In an object, so that it can be returned from an async function without being waited for. */
interface Started {
  done: Promise<Ending>;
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
  const stream = new EventStream();
  const events = new RunEvents(input, (event) => stream.send(event));
  const run = new Run(api, caller, input, events, new URL(http.req.url).origin);
  const release = api.slots.take(caller.user_id);
  const start = () => (key === undefined ? run.start() : run.startOnce(key));
  const { done } = await api.home.blobs.holds.during(start).catch((error: unknown) => {
    release();
    throw error;
  });

  const end = ({ status, error }: Ending) => {
    events.end({ status, error: error && shownTo(caller, error) });
    stream.close();
  };
  const stop = () => end(STOPPING);
  if (api.stopping.aborted) stop();
  api.stopping.addEventListener('abort', stop);
  void done.then((ending) => {
    release();
    api.stopping.removeEventListener('abort', stop);
    end(ending);
  });
  return stream.respond(http, api.home.clock);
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
    this.#begin(receipt.thread_id, await this.#read(receipt.thread_id));
    return over(entries.find((entry) => entry.type === 'turn_end') ?? { status: 'interrupted' });
  }

  async start(accepted?: SendRequest['accepted']): Promise<Started> {
    const { admission, home } = this.#api;
    const { thread, prompts = [] } = await this.#findThread();
    if (!thread) {
      this.#events.snapshot([]);
      return over(COMPLETED);
    }
    checkSameAgent(thread, this.#remote.options.agent);
    return admission.run(thread.id, async () => {
      const history = await this.#read(thread.id);
      const { fresh, repeated } = planRun(this.#input, history);
      const ready = prompts.length === fresh.length ? prompts : await toPrompts(home.blobs, fresh);
      const last = ready.at(-1);
      if (last) return this.#send(thread.id, history, last, { preceding: ready.slice(0, -1), accepted });
      return this.#show(thread.id, history, repeated?.prompt.id);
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

  #read(id: string): Promise<History> {
    return readAs(this.#api.home, this.#caller, id, (thread) => {
      checkReadable(thread);
      return History.of(thread);
    });
  }

  async #send(
    id: string,
    history: History,
    last: NamedPrompt,
    { preceding, accepted }: Pick<SendRequest, 'preceding' | 'accepted'>,
  ): Promise<Started> {
    const { options, sender } = this.#remote;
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
        this.#join(id, history);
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

  /** Follows the turn that is running here, if one is, from the start of its current reply. */
  #join(id: string, history: History): Started | undefined {
    const { turns } = this.#api.home;
    const done = turns.running(id)?.done;
    if (!done) return undefined;
    const follow = (thread: string, update: TurnUpdate) => thread === id && this.#events.update(update);
    turns.on('update', follow);
    void done.then(() => turns.off('update', follow));
    this.#begin(id, history);
    return { done };
  }

  /** A request that repeats a prompt ends as that prompt's turn did. */
  async #show(id: string, read: History, repeatedId: string | undefined): Promise<Started> {
    // The turn may have ended while the thread was being read.
    const history = read.turnOpen && !this.#api.home.turns.running(id) ? await this.#read(id) : read;
    const joined = this.#join(id, history);
    if (joined) return joined;
    this.#begin(id, history);
    const end = repeatedId === undefined ? undefined : history.byPromptId.get(repeatedId)?.end;
    return over(end ?? (history.turnOpen ? ELSEWHERE : COMPLETED));
  }

  #begin(id: string, history: History): void {
    const { turns, blobs } = this.#api.home;
    const running = turns.running(id);
    if (running) history.catchUp(running.reader);
    const translator = new Translator(blobs, `${this.#origin}/v1/threads/${encodeURIComponent(id)}/blobs`);
    this.#events.begin(id, translator, history.messages, running?.live?.text ?? '');
  }
}
