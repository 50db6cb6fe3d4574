// One running MCP server.
import { resolve } from 'node:path';
import {
  Client,
  ProtocolError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  type CallToolResult,
  type FetchLike,
  type Progress,
  type Prompt,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { pause } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import { rootCause } from '../../../shared/network-error.ts';
import type { LocalServer, McpServer, RemoteServer } from '../../store/settings/mcp-settings.ts';
import { hideSecrets, likelySecrets } from '../../store/settings/program-settings.ts';
import { childEnvironment } from '../../workspace/processes/child-environment.ts';
import { PipedProgram } from '../../workspace/processes/piped-program.ts';
import type { CommandHost } from '../../workspace/processes/run-command.ts';
import { CLIENT_INFO } from '../client-info.ts';
import { patientFetch } from '../patient-fetch.ts';
import { unlessAborted } from '../unless-aborted.ts';
import type { Block } from './content-blocks.ts';
import { HttpTransport } from './http-transport.ts';
import { SignInNeeded, type Account } from './oauth/account.ts';
import { authorizedFetch } from './oauth/authorized-fetch.ts';
import { ProgramTransport } from './program-transport.ts';
import { causeOf, failedAs, isExpiredSession } from './server-errors.ts';
import { maskFor } from '../../workspace/secrets/masks.ts';
import { secretsOf, valuesOf } from './server-secrets.ts';
import { ToolList } from './tool-list.ts';

/** Counted anew each time the server reports progress. */
const CALL_MS = 10 * 60_000;
/** How long a server has to hear that its session is over. */
const LEAVING_MS = 800;

export interface ConnectionSetting {
  host: CommandHost;
  server: McpServer;
  folder: string;
  account: Account | undefined;
  onToolsChanged: (tools: Tool[]) => void;
}

export interface CallControl {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

/** `legacy` opens with `initialize`, and `auto` first asks whether the server speaks a newer protocol. */
type Negotiation = 'legacy' | 'auto';

/** The server has forgotten the connection, and did not run the request. */
export class ConnectionExpired extends ClewError {}

export class ServerConnection {
  readonly #setting: ConnectionSetting;
  readonly #client: Client;
  readonly #tools: ToolList;
  #transport: Transport | undefined;
  #program: PipedProgram | undefined;
  /** The SSE transport passes on only the text of such a failure. */
  #fetchFailure: unknown;
  #closed = false;

  /** If the signal aborts, its reason is given as the cause. */
  static async open(setting: ConnectionSetting, signal: AbortSignal): Promise<ServerConnection> {
    const { server } = setting;
    // Older stdio servers exit or fall silent on the probe for a newer protocol, so they are greeted the old way first.
    const first = new ServerConnection(setting, server.type === 'http' ? 'auto' : 'legacy');
    try {
      return await first.#connect(signal);
    } catch (error) {
      const failure = first.#failure(signal.aborted ? signal.reason : error);
      const second = ServerConnection.#fallback(setting, error);
      if (!second) throw failure;
      return second.#connect(signal).catch((later: unknown) => {
        const laterFailure = second.#failure(later);
        throw laterFailure instanceof SignInNeeded ? laterFailure : failure;
      });
    }
  }

  /** A program that refuses `initialize` may speak only the newer protocol, and an address that refuses it only SSE. */
  static #fallback(setting: ConnectionSetting, error: unknown): ServerConnection | undefined {
    const { server } = setting;
    if (server.type === 'stdio' && error instanceof ProtocolError)
      return new ServerConnection(setting, 'auto');
    if (server.type === 'http' && error instanceof SdkHttpError && [400, 404, 405].includes(error.status))
      return new ServerConnection({ ...setting, server: { ...server, type: 'sse' } }, 'legacy');
    return undefined;
  }

  private constructor(setting: ConnectionSetting, mode: Negotiation) {
    this.#setting = setting;
    const onChanged = () => {
      this.#tools.invalidate();
      // If this fails, the next turn asks again.
      this.#tools.get().then(setting.onToolsChanged, () => undefined);
    };
    this.#client = new Client(CLIENT_INFO, {
      logger: {},
      versionNegotiation: { mode },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } },
    });
    this.#tools = new ToolList(this.#client, setting.host.clock);
    this.#client.onclose = () => (this.#closed = true);
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** What the server wants a model to know of its tools. */
  get instructions(): string {
    return this.withoutSecrets(this.#client.getInstructions() ?? '');
  }

  tools(): Promise<Tool[]> {
    return this.#explained(this.#tools.get());
  }

  call(
    name: string,
    input: Record<string, unknown>,
    { signal, onProgress }: CallControl,
  ): Promise<CallToolResult> {
    const onprogress = (progress: Progress) =>
      onProgress({ ...progress, message: this.withoutSecrets(progress.message ?? '') });
    const options = { signal, timeout: CALL_MS, resetTimeoutOnProgress: true, onprogress };
    return this.#explained(this.#client.callTool({ name, arguments: input }, options));
  }

  async prompts(): Promise<Prompt[]> {
    if (!this.#client.getServerCapabilities()?.prompts) return [];
    return (await this.#explained(this.#client.listPrompts())).prompts;
  }

  /** Its messages run together, as they are sent as one. */
  async prompt(name: string, input: Record<string, string>): Promise<Block[]> {
    const { messages } = await this.#explained(this.#client.getPrompt({ name, arguments: input }));
    return messages.flatMap(({ role, content }): Block[] => [
      ...(role === 'assistant' ? [{ type: 'text' as const, text: '[The assistant answers:]' }] : []),
      content.type === 'text' ? { ...content, text: this.withoutSecrets(content.text) } : content,
    ]);
  }

  /** For what a tool returns, where hiding every value would spoil paths and plain words. */
  withoutSecrets(text: string): string {
    const { server, account } = this.#setting;
    return hideSecrets(
      text,
      [...likelySecrets(valuesOf(server)), ...(account?.secrets ?? [])],
      maskFor('MCP server'),
    );
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    const wasOpen = !this.#closed;
    this.#closed = true;
    if (wasOpen && transport instanceof HttpTransport) {
      const heard = new AbortController();
      void Promise.allSettled([transport.terminateSession()]).then(() => heard.abort());
      await pause(this.#setting.host.clock, LEAVING_MS, heard.signal);
    }
    // During the probe the client does not hold the transport yet.
    await Promise.allSettled([this.#client.close(), transport?.close()]);
  }

  async #connect(signal: AbortSignal): Promise<this> {
    const { server } = this.#setting;
    try {
      signal.throwIfAborted();
      this.#transport = server.type === 'stdio' ? await this.#start(server) : this.#dial(server);
      await unlessAborted(this.#client.connect(this.#transport), signal);
      await unlessAborted(this.#tools.get(), signal);
    } catch (error) {
      await this.close();
      throw error;
    }
    // An SSE stream that reconnects by itself is a new session, in which nobody has said hello.
    this.#client.onerror = (error) => {
      if (error instanceof SseError) queueMicrotask(() => void this.close());
    };
    return this;
  }

  async #start(server: LocalServer): Promise<Transport> {
    const { host, folder } = this.#setting;
    const launch = {
      ...server,
      env: { ...childEnvironment(host.env), ...server.env },
      folder: resolve(folder, server.cwd ?? '.'),
      secrets: secretsOf(server),
    };
    this.#program = await PipedProgram.start(launch, host.clock);
    return new ProgramTransport(this.#program);
  }

  #dial({ type, url, headers }: RemoteServer): Transport {
    const { account } = this.#setting;
    const send = account ? authorizedFetch(account) : patientFetch;
    const fetch: FetchLike = (address, init) =>
      send(address, init).catch((error: unknown) => {
        this.#fetchFailure = error;
        throw error;
      });
    const options = { fetch, requestInit: { headers } };
    if (type === 'http') return new HttpTransport(new URL(url), options);
    // oxlint-disable-next-line typescript/no-deprecated -- Many servers still speak nothing else.
    return new SSEClientTransport(new URL(url), options);
  }

  async #explained<T>(request: Promise<T>): Promise<T> {
    try {
      return await request;
    } catch (error) {
      const failure = this.#failure(error);
      if (!isExpiredSession(error)) throw failure;
      this.#closed = true;
      throw new ConnectionExpired(failure.code, failure.message);
    }
  }

  #failure(given: unknown): ClewError {
    const error = given instanceof SseError ? (this.#fetchFailure ?? given) : given;
    const cause = rootCause(error);
    if (cause instanceof SignInNeeded) return cause;
    const program = this.#program;
    const fault = this.#transport instanceof ProgramTransport ? this.#transport.fault : undefined;
    if (program && failedAs(error, SdkErrorCode.ConnectionClosed))
      return new ClewError('unavailable', program.explain(`It ${fault ?? program.ending}.`));
    const { server, account } = this.#setting;
    const message = causeOf(error, [...secretsOf(server), ...(account?.secrets ?? [])]);
    return new ClewError('unavailable', program && this.#closed ? program.explain(message) : message);
  }
}
