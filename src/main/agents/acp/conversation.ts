// One conversation as the agent keeps it: what the protocol calls a session.
import type { LoadSessionResponse, NewSessionRequest, SessionUpdate } from '@agentclientprotocol/sdk';
import { failedWith } from '../../../shared/errors.ts';
import type { Connection } from './connection.ts';
import { fromConfig, fromLists, type SessionOption } from './session-options.ts';

export interface Opening {
  setting: NewSessionRequest;
  /** The sign-in that the user chose earlier, for an agent that wants it repeated on each start. */
  signIn: string | undefined;
  signal: AbortSignal;
}

async function signedIn<T>(
  connection: Connection,
  { signIn, signal }: Opening,
  ask: () => Promise<T>,
): Promise<T> {
  try {
    return await ask();
  } catch (error) {
    if (signIn === undefined || !failedWith(error, 'auth')) throw error;
    await connection.request('authenticate', { methodId: signIn }, signal);
    return ask();
  }
}

export class Conversation {
  readonly id: string;
  readonly connection: Connection;
  /** What the agent knows of the project's files: see `WorkspaceFiles`. */
  readonly seenFiles = new Map<string, string>();
  readonly #options = new Map<string, SessionOption>();
  #onChange: (() => void) | undefined;

  static async start(connection: Connection, opening: Opening): Promise<Conversation> {
    const ask = () => connection.request('session/new', opening.setting, opening.signal);
    const started = await signedIn(connection, opening, ask);
    return new Conversation(connection, started.sessionId, started);
  }

  /** Undefined if the agent cannot: it never could, it has lost the conversation, or it failed trying. */
  static async resume(
    connection: Connection,
    id: string,
    opening: Opening,
  ): Promise<Conversation | undefined> {
    const { sessionCapabilities, loadSession } = connection.capabilities;
    // Loading also replays the whole history, so it is the second choice.
    const method = sessionCapabilities?.resume ? 'session/resume' : loadSession ? 'session/load' : undefined;
    if (!method) return undefined;
    try {
      const ask = () => connection.request(method, { ...opening.setting, sessionId: id }, opening.signal);
      return new Conversation(connection, id, await signedIn(connection, opening, ask));
    } catch (error) {
      if (opening.signal.aborted || failedWith(error, 'auth')) throw error;
      return undefined;
    }
  }

  private constructor(connection: Connection, id: string, state: LoadSessionResponse) {
    this.id = id;
    this.connection = connection;
    for (const option of fromLists(state)) this.#options.set(option.key, option);
    this.#replaceConfig(state);
    connection.onUpdate = (update) => this.#follow(update);
  }

  get options(): Readonly<SessionOption>[] {
    return [...this.#options.values()];
  }

  option(key: string): Readonly<SessionOption> | undefined {
    return this.#options.get(key);
  }

  /** Tells one listener when the agent changes an option itself. Returns the way to stop. */
  watch(listener: () => void): () => void {
    this.#onChange = listener;
    return () => (this.#onChange = undefined);
  }

  async set(key: string, value: string, signal: AbortSignal): Promise<void> {
    const { connection, id: sessionId } = this;
    const option = this.#options.get(key);
    if (!option || option.current === value) return;
    // First, so that whatever the agent says of it from here on is the last word.
    option.current = value;
    const { configId } = option;
    if (configId !== undefined)
      this.#replaceConfig(
        await connection.request('session/set_config_option', { sessionId, configId, value }, signal),
      );
    else if (key === 'mode')
      await connection.request('session/set_mode', { sessionId, modeId: value }, signal);
    else await connection.request('session/set_model', { sessionId, modelId: value }, signal);
  }

  #follow(update: SessionUpdate): void {
    const mode = this.#options.get('mode');
    if (update.sessionUpdate === 'config_option_update') this.#replaceConfig(update);
    else if (update.sessionUpdate === 'current_mode_update' && mode) mode.current = update.currentModeId;
    else return;
    this.#onChange?.();
  }

  /** An agent gives all of its options each time, since one may bring or take away another. */
  #replaceConfig({ configOptions }: LoadSessionResponse): void {
    if (!configOptions) return;
    for (const { key, configId } of this.options) if (configId !== undefined) this.#options.delete(key);
    for (const option of fromConfig(configOptions)) this.#options.set(option.key, option);
  }
}
