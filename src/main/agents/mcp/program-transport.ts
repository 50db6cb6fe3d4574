// The SDK's own stdio transport starts the process itself, and would leave it and its children behind if Clew died.
import {
  ReadBuffer,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { MIB } from '../../../shared/limits.ts';
import type { PipedProgram } from '../../workspace/processes/piped-program.ts';

const MESSAGE_BYTES = 64 * MIB;

export class ProgramTransport implements Transport {
  onclose: Transport['onclose'];
  onmessage: Transport['onmessage'];
  /** Why the program was stopped, if it was for something it sent. */
  fault: string | undefined;
  readonly #program: PipedProgram;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MESSAGE_BYTES });

  constructor(program: PipedProgram) {
    this.#program = program;
  }

  start(): Promise<void> {
    this.#program.output.on('data', (chunk: Buffer) => this.#receive(chunk));
    void this.#program.gone.then(() => this.onclose?.());
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#program.input.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return this.#program.stop();
  }

  #receive(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      this.fault = `sent a message of more than ${MESSAGE_BYTES / MIB} MiB`;
      return void this.close();
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage();
        if (message === null) return;
        this.onmessage?.(message);
      } catch {
        // Many servers log to stdout. Such a line is skipped.
      }
    }
  }
}
