// A command that runs, with its log. It is the same in the foreground and in the background.
import { pause, type Clock } from '../../../shared/clock.ts';
import { KIB } from '../../../shared/limits.ts';
import type { StyledText } from '../../../shared/log/styles.ts';
import type { OutputLog } from './output/output-log.ts';
import type { ShellProcess } from './shell-process.ts';

/** In the background, a flood of output is read at a pace that leaves Clew free for other work. */
const FLOOD_CHARACTERS = 16 * KIB;
const FLOOD_PAUSE_MS = 20;
const EXPLAINED_CHARACTERS = 8 * KIB;

export class RunningCommand {
  readonly command: string;
  readonly started: Date;
  readonly process: ShellProcess;
  readonly log: OutputLog;
  /** Resolves once nothing of it is left, and its log is whole. If its output cannot be taken, it is killed. */
  readonly finished: Promise<void>;
  /** While it is in the foreground: is given the text that each chunk settles, and holds up the next. */
  reader: ((settled: StyledText) => Promise<void>) | undefined;
  readonly #clock: Clock;

  constructor(command: string, process: ShellProcess, log: OutputLog, clock: Clock) {
    this.command = command;
    this.started = clock.now();
    this.process = process;
    this.log = log;
    this.#clock = clock;
    this.finished = this.#readToEnd().then(
      () => process.gone,
      async (error: unknown) => {
        await process.kill();
        throw error;
      },
    );
  }

  /** What its sandbox, if it has one, has kept it from doing. */
  async explain(): Promise<string | undefined> {
    return this.process.confined?.explain(this.command, this.log.tail(EXPLAINED_CHARACTERS).text);
  }

  async #readToEnd(): Promise<void> {
    for await (const chunk of this.process.read()) {
      if (chunk === '') continue;
      const settled = await this.log.write(chunk);
      if (this.reader) await this.reader(settled);
      else if (chunk.length > FLOOD_CHARACTERS) await pause(this.#clock, FLOOD_PAUSE_MS);
    }
    const rest = this.log.end();
    await this.reader?.(rest);
  }
}
