// One running MCP server.
import { resolve } from 'node:path';
import {
  Client,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type CallToolResult,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { oneLine } from '../../../shared/text.ts';
import type { McpServer } from '../../store/settings/mcp-settings.ts';
import { hideSecrets, likelySecrets } from '../../store/settings/program-settings.ts';
import { childEnvironment } from '../../workspace/processes/child-environment.ts';
import { CLIENT_INFO } from '../client-info.ts';
import { PipedProgram } from '../../workspace/processes/piped-program.ts';
import type { CommandHost } from '../../workspace/processes/run-command.ts';
import { unlessAborted } from '../unless-aborted.ts';
import { ProgramTransport } from './program-transport.ts';
import { secretsOf, valuesOf } from './server-secrets.ts';

/** Counted anew each time the server reports progress. */
const CALL_MS = 10 * 60_000;
const ERROR_CHARACTERS = 1000;

/** The server has forgotten the connection, and did not run the call. */
export class ConnectionExpired extends ClewError {}

export class ServerConnection {
  tools: Tool[] = [];
  readonly #server: McpServer;
  readonly #client: Client;
  #local: { program: PipedProgram; transport: ProgramTransport } | undefined;
  #closed = false;

  constructor(server: McpServer) {
    this.#server = server;
    this.#client = new Client(CLIENT_INFO, {
      logger: {},
      // Older stdio servers exit or fall silent on the probe for a newer protocol.
      versionNegotiation: { mode: server.type === 'http' ? 'auto' : 'legacy' },
      listChanged: {
        tools: { debounceMs: 0, onChanged: (_error, tools) => (this.tools = tools ?? this.tools) },
      },
    });
    this.#client.onclose = () => (this.#closed = true);
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** If the signal aborts, its reason is given as the cause. */
  async open(host: CommandHost, folder: string, signal: AbortSignal): Promise<void> {
    try {
      const transport = await this.#transport(host, folder);
      await unlessAborted(this.#client.connect(transport), signal);
      ({ tools: this.tools } = await this.#client.listTools(undefined, { signal }));
    } catch (error) {
      await this.close();
      throw this.#failure(signal.aborted ? signal.reason : error);
    }
  }

  async call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const patience = { timeout: CALL_MS, resetTimeoutOnProgress: true, onprogress: () => undefined };
    try {
      return await this.#client.callTool({ name, arguments: input }, { signal, ...patience });
    } catch (error) {
      const failure = this.#failure(error);
      if (!(error instanceof SdkHttpError)) throw failure;
      await this.close();
      throw error.status === 404 ? new ConnectionExpired(failure.code, failure.message) : failure;
    }
  }

  /** For what a tool returns, where hiding every value would spoil paths and plain words. */
  withoutSecrets(text: string): string {
    return hideSecrets(text, likelySecrets(valuesOf(this.#server)));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([this.#client.close(), this.#local?.program.stop()]);
  }

  async #transport({ env, clock }: CommandHost, folder: string): Promise<Transport> {
    const server = this.#server;
    if (server.type === 'sse')
      throw new ClewError(
        'unavailable',
        'It is set to the retired SSE transport. Give its HTTP address, often /mcp.',
      );
    if (server.type !== 'stdio')
      return new StreamableHTTPClientTransport(new URL(server.url), {
        requestInit: { headers: server.headers },
      });
    const launch = {
      ...server,
      env: { ...childEnvironment(env), ...server.env },
      folder: resolve(folder, server.cwd ?? '.'),
      secrets: secretsOf(server),
    };
    const program = await PipedProgram.start(launch, clock);
    this.#local = { program, transport: new ProgramTransport(program) };
    return this.#local.transport;
  }

  #failure(error: unknown): ClewError {
    const { program, transport } = this.#local ?? {};
    if (program && error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed)
      return new ClewError('unavailable', program.explain(`It ${transport?.fault ?? program.ending}.`));
    // `fetch` names the fault only in the cause.
    let cause = error;
    while (cause instanceof Error && cause.cause instanceof Error) ({ cause } = cause);
    const status = error instanceof SdkHttpError ? `It answered with HTTP ${error.status}. ` : '';
    const text = hideSecrets(messageOf(cause) || messageOf(error), secretsOf(this.#server));
    const message = status + oneLine(text, ERROR_CHARACTERS);
    return new ClewError('unavailable', program && this.#closed ? program.explain(message) : message);
  }
}
