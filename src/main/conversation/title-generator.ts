// Asks a thread's own model for a short title, at a moment when that cannot hold up the thread's turn.
import { ClewError } from '../../shared/errors.ts';
import type { TurnUpdate } from '../../shared/live-turn.ts';
import type { UserMessage } from '../../shared/log/messages.ts';
import type { ModelDirectory } from '../agents/assistant/model-directory.ts';
import type { ModelChoice } from '../agents/assistant/model.ts';
import type { ErrorLog } from '../store/error-log/error-log.ts';
import type { SettingsStore } from '../store/settings/settings-store.ts';
import type { ThreadReader } from '../store/threads/thread-reader.ts';
import type { Stores } from './stores.ts';
import type { Turns } from './turn/turns.ts';

interface TitleHost extends Stores<'threads' | 'clock'> {
  turns: Turns;
  settings: SettingsStore;
  errors: ErrorLog;
  models(): Promise<ModelDirectory>;
}

const isAnswer = (update: TurnUpdate): boolean =>
  update.type === 'text' || update.type === 'reasoning' || update.type === 'tool';

/** The latest prompt, if it is the assistant's and only `!` commands came before it. */
function openingPrompt(thread: ThreadReader): UserMessage | undefined {
  const prompt = thread.prompt(thread.summary.turns);
  if (prompt?.agent !== 'assistant') return undefined;
  const hasEarlier = thread
    .before(prompt.seq, ['user'])
    .some((entry) => entry.type === 'message' && entry.role === 'user' && entry.agent !== 'shell');
  return hasEarlier ? undefined : prompt;
}

function needsTitle(thread: ThreadReader, { seq }: UserMessage): boolean {
  const { given_title, generated_titles } = thread.summary;
  const isDone = given_title !== '' || generated_titles.some(({ prompt_seq }) => prompt_seq === seq);
  return !isDone && thread.isVisible(seq) && thread.at(seq) !== undefined;
}

export class TitleGenerator {
  readonly #host: TitleHost;
  /** Threads whose running turn has had no word from its model yet. */
  readonly #unanswered = new Set<string>();
  /** By thread and prompt. */
  readonly #jobs = new Map<string, Promise<void>>();
  /** By thread: the request that must give way if a turn starts there. */
  readonly #yielding = new Map<string, AbortController>();
  readonly #closed = new AbortController();

  constructor(host: TitleHost) {
    this.#host = host;
    host.turns.on('update', (id, update) => {
      if (update.type === 'started') {
        this.#unanswered.add(id);
        this.#yielding.get(id)?.abort();
      } else if (update.type === 'ended') this.#unanswered.delete(id);
      // By now the turn's own request is being served, and the model is known to work.
      else if (isAnswer(update) && this.#unanswered.delete(id)) this.#begin(id);
    });
  }

  /** Resolves once the titles that are under way have been saved or given up. */
  async idle(): Promise<void> {
    await Promise.all(this.#jobs.values());
  }

  /** Gives up those titles. One that waits for a turn is not waited for, since it will do nothing more. */
  close(): Promise<void> {
    this.#closed.abort();
    return Promise.resolve();
  }

  #begin(id: string): void {
    const running = this.#host.turns.running(id);
    if (!running || running.sender.remote) return;
    const prompt = openingPrompt(running.reader);
    const { model } = running.reader.summary;
    if (!prompt || model === null || !needsTitle(running.reader, prompt)) return;
    const key = `${id} ${prompt.seq}`;
    if (this.#jobs.has(key)) return;
    const job = this.#generate(id, prompt, model)
      // The thread keeps its first words as its title, so the user is told nothing.
      .catch((error: unknown) => this.#host.errors.recordIfInternal('title', error))
      .finally(() => this.#jobs.delete(key));
    this.#jobs.set(key, job);
  }

  async #generate(id: string, prompt: UserMessage, model: string): Promise<void> {
    const choice = await (await this.#host.models()).choose(model);
    if (choice.provider.kind === 'hosted') return this.#request(id, prompt, choice, this.#closed.signal);

    // Any other server may answer one request at a time, so it is asked only between the thread's turns.
    const { turns } = this.#host;
    for (;;) {
      while (turns.running(id)) await turns.running(id)?.done;
      const turnStarted = new AbortController();
      this.#yielding.set(id, turnStarted);
      try {
        await this.#request(id, prompt, choice, AbortSignal.any([turnStarted.signal, this.#closed.signal]));
        return;
      } catch (error) {
        if (!turnStarted.signal.aborted) throw error;
      } finally {
        if (this.#yielding.get(id) === turnStarted) this.#yielding.delete(id);
      }
    }
  }

  async #request(id: string, prompt: UserMessage, choice: ModelChoice, signal: AbortSignal): Promise<void> {
    const { threads, settings, clock } = this.#host;
    if (signal.aborted || !settings.get('generate_titles')) return;
    if (!(await threads.read(id, (thread) => needsTitle(thread, prompt)))) return;
    const { requestTitle } = await import('../agents/assistant/title/request-title.ts');
    const answer = await requestTitle(choice, prompt, signal, clock);
    const event = { type: 'generated_title', prompt_seq: prompt.seq, model: choice.name, ...answer } as const;
    await threads.annotate(id, event, (thread) => {
      if (!thread.at(prompt.seq)) throw new ClewError('not_found', 'The prompt has been erased.');
    });
  }
}
