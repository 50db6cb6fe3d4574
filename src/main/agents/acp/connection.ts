// A running agent, and the protocol spoken with it.
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import type { SignInMethod } from '../../../shared/agents.ts';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { MIB } from '../../../shared/limits.ts';
import { CLIENT_INFO } from '../client-info.ts';
import { PipedProgram, type Launch } from '../../workspace/processes/piped-program.ts';
import { unlessAborted } from '../unless-aborted.ts';
import { describeRefusal, SIGN_IN_REQUIRED, signInNeeded, toSignInMethod } from './agent-errors.ts';
import { AgentCommands } from './prompt/agent-setup.ts';
import type { FoundAgent } from './find-agent.ts';
import { nodeOlderThan } from './node-version.ts';
import type { Quirks } from './presets/preset.ts';

/** How long any answer may take but a prompt's. A first start may have much to set up. */
const ANSWER_SECONDS = 60;
const MESSAGE_BYTES = 128 * MIB;

/** With the request by which older agents take a model. */
type Params = acp.AgentRequestParamsByMethod & {
  'session/set_model': { sessionId: string; modelId: string };
};
type Responses = acp.AgentRequestResponsesByMethod & { 'session/set_model': unknown };

type Known = Pick<FoundAgent, 'label' | 'quirks'>;

/** What an agent may send or ask during a turn. */
export interface Listener {
  update(update: acp.SessionUpdate): void;
  permit(
    request: acp.RequestPermissionRequest,
    withdrawn: AbortSignal,
  ): Promise<acp.RequestPermissionOutcome>;
  ask(request: acp.CreateElicitationRequest, withdrawn: AbortSignal): Promise<acp.CreateElicitationResponse>;
  read(request: acp.ReadTextFileRequest): Promise<string>;
  write(request: acp.WriteTextFileRequest): Promise<void>;
}

export class Connection {
  readonly label: string;
  readonly quirks: Quirks;
  readonly commands = new AgentCommands();
  /** Between turns there is none, so a history that the agent replays on loading is not recorded twice. */
  listener: Listener | undefined;
  onUpdate: ((update: acp.SessionUpdate) => void) | undefined;
  readonly #launch: Launch;
  readonly #program: PipedProgram;
  readonly #clock: Clock;
  readonly #link: acp.ClientConnection;
  #greeting: acp.InitializeResponse = { protocolVersion: acp.PROTOCOL_VERSION };

  static async open(agent: Known, launch: Launch, clock: Clock, signal: AbortSignal): Promise<Connection> {
    const connection = new Connection(agent, launch, await PipedProgram.start(launch, clock), clock);
    try {
      await connection.#greet(signal);
      return connection;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  private constructor({ label, quirks }: Known, launch: Launch, program: PipedProgram, clock: Clock) {
    this.label = label;
    this.quirks = quirks;
    this.#launch = launch;
    this.#program = program;
    this.#clock = clock;
    const { input, output } = program;
    this.#link = this.#client().connect(
      acp.ndJsonStream(Writable.toWeb(input), Readable.toWeb(output), { maxMessageBytes: MESSAGE_BYTES }),
    );
  }

  get capabilities(): acp.AgentCapabilities {
    return this.#greeting.agentCapabilities ?? {};
  }

  get folder(): string {
    return this.#launch.folder;
  }

  get version(): string | null {
    return this.#greeting.agentInfo?.version ?? null;
  }

  get signInMethods(): SignInMethod[] {
    return (this.#greeting.authMethods ?? []).map((method) => toSignInMethod(method, this.#launch));
  }

  get closed(): boolean {
    return this.#link.signal.aborted;
  }

  /** If the signal aborts or the time runs out first, the agent is killed. */
  async request<Method extends keyof Params>(
    method: Method,
    params: Params[Method],
    signal: AbortSignal,
    seconds: number | null = ANSWER_SECONDS,
  ): Promise<Responses[Method]> {
    signal.throwIfAborted();
    const late = new AbortController();
    const giveUp = () => late.abort(new Error(`${this.label} did not answer within ${seconds ?? 0} s.`));
    const cancelTimeout = seconds === null ? undefined : this.#clock.after(seconds * 1000, giveUp);
    const abandoned = AbortSignal.any([signal, late.signal]);
    try {
      const answer = this.#link.agent.request<Responses[Method]>(method, params);
      return await unlessAborted(answer, abandoned);
    } catch (error) {
      if (error instanceof acp.RequestError) throw this.#refusal(error);
      const wasAbandoned = abandoned.aborted;
      await this.close();
      const told = wasAbandoned || error instanceof acp.MessageTooLargeError;
      const message = told ? messageOf(error) : await this.#describeExit();
      throw new ClewError('unavailable', this.#program.explain(message));
    } finally {
      cancelTimeout?.();
    }
  }

  cancel(sessionId: string): void {
    // If the agent is gone, the prompt's own failure says so.
    this.#link.agent.notify('session/cancel', { sessionId }).catch(() => undefined);
  }

  /** Resolves once no process of the agent is left. */
  async close(): Promise<void> {
    await this.#program.stop();
    this.#link.close();
  }

  async #describeExit(): Promise<string> {
    const { label, quirks } = this;
    const exit = `${label} ${this.#program.ending}.`;
    const found = quirks.node && (await nodeOlderThan(quirks.node, this.#launch, this.#clock));
    return found ? `${exit} It needs Node ${quirks.node} or newer, and the one on PATH is ${found}.` : exit;
  }

  async #greet(signal: AbortSignal): Promise<void> {
    const offered = !this.quirks.ownFiles;
    const clientCapabilities = {
      fs: { readTextFile: offered, writeTextFile: offered },
      auth: { terminal: true },
      elicitation: { form: {} },
    };
    const hello = { protocolVersion: acp.PROTOCOL_VERSION, clientInfo: CLIENT_INFO, clientCapabilities };
    this.#greeting = await this.request('initialize', hello, signal);
    if (this.#greeting.protocolVersion === acp.PROTOCOL_VERSION) return;
    const versions = `version ${this.#greeting.protocolVersion} of the protocol, and Clew ${acp.PROTOCOL_VERSION}`;
    throw new ClewError('unavailable', `${this.label} speaks ${versions}.`);
  }

  #client(): acp.ClientApp {
    const inTurn = async <T>(serve: (listener: Listener) => Promise<T>) => {
      try {
        if (!this.listener) throw new Error('No turn is running.');
        return await serve(this.listener);
      } catch (error) {
        throw error instanceof acp.RequestError
          ? error
          : acp.RequestError.internalError(undefined, messageOf(error));
      }
    };
    return acp
      .client({ name: CLIENT_INFO.name })
      .onNotification('session/update', ({ params }) => {
        const update = this.#translate(params.update);
        if (update.sessionUpdate === 'available_commands_update') this.commands.set(update.availableCommands);
        this.onUpdate?.(update);
        this.listener?.update(update);
      })
      .onRequest('session/request_permission', async ({ params, signal }) => {
        const request = { ...params, toolCall: this.#translateCall(params.toolCall) };
        return { outcome: (await this.listener?.permit(request, signal)) ?? { outcome: 'cancelled' } };
      })
      .onRequest(
        'elicitation/create',
        async ({ params, signal }) => (await this.listener?.ask(params, signal)) ?? { action: 'cancel' },
      )
      .onRequest('fs/read_text_file', async ({ params }) => ({
        content: await inTurn((attempt) => attempt.read(params)),
      }))
      .onRequest('fs/write_text_file', async ({ params }) => {
        // opencode makes the change itself and does not wait for this copy, which could land on top of its next.
        if (this.#greeting.agentInfo?.name !== 'OpenCode') await inTurn((attempt) => attempt.write(params));
      });
  }

  #translate(update: acp.SessionUpdate): acp.SessionUpdate {
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update')
      return this.#translateCall(update);
    return this.quirks.translateUpdate?.(update) ?? update;
  }

  #translateCall<Call extends acp.ToolCallUpdate>(call: Call): Call {
    return { ...call, ...this.quirks.translateCall?.(call) };
  }

  #refusal(error: acp.RequestError): ClewError {
    const { label } = this;
    return error.code === SIGN_IN_REQUIRED
      ? new ClewError('auth', this.#program.explain(signInNeeded(label, error, this.signInMethods)))
      : new ClewError('provider', this.#program.explain(`${label} failed: ${describeRefusal(error)}`));
  }
}
