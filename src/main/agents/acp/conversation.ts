// One conversation as the agent keeps it: what the protocol calls a session.
import type { LoadSessionResponse, NewSessionRequest } from '@agentclientprotocol/sdk';
import { ClewError, failedWith } from '../../../shared/errors.ts';
import type { Connection } from './connection.ts';
import { modesOf, type Modes } from './modes.ts';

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
  #modes: Modes | undefined;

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
    this.#modes = modesOf(state);
    connection.onUpdate = (update) => {
      if (update.sessionUpdate === 'config_option_update') this.#modes = modesOf(update) ?? this.#modes;
      else if (update.sessionUpdate === 'current_mode_update' && this.#modes)
        this.#modes.current = update.currentModeId;
    };
  }

  get modes(): Readonly<Modes> | undefined {
    return this.#modes;
  }

  /** Fails rather than go on in another mode, which might allow more. */
  async setMode(mode: string, signal: AbortSignal): Promise<void> {
    const { connection, id: sessionId } = this;
    const modes = this.#modes;
    if (modes?.current === mode) return;
    if (!modes?.available.some(({ id }) => id === mode))
      throw new ClewError('invalid', `${connection.label} has no mode "${mode}". Choose another.`);
    if (modes.option === undefined)
      await connection.request('session/set_mode', { sessionId, modeId: mode }, signal);
    else
      await connection.request(
        'session/set_config_option',
        { sessionId, configId: modes.option, value: mode },
        signal,
      );
    modes.current = mode;
  }
}
