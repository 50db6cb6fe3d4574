// A command that goes on in the background of its thread.
import type { Clock } from '../../../shared/clock.ts';
import { messageOf } from '../../../shared/errors.ts';
import { KIB } from '../../../shared/limits.ts';
import type { ProgramEnd, ProgramEnding, ProgramInfo } from '../../../shared/programs.ts';
import { oneLine } from '../../../shared/text.ts';
import type { OutputLog } from './output/output-log.ts';
import type { RunningCommand } from './running-command.ts';

export const NAME_CHARACTERS = 300;
const LAST_WORDS_CHARACTERS = 2 * KIB;

export type EndEvent = Omit<ProgramEnd, 'seq' | 'at'>;
export type Stopper = NonNullable<ProgramEnding['stopped_by']>;

export interface Origin {
  thread: string;
  prompt_seq: number;
}

interface Parts {
  id: string;
  origin: Origin;
  command: RunningCommand;
  /** False if the command has exited, so that its code says nothing of what it left running. */
  isWhole: boolean;
  clock: Clock;
  onChange: () => void;
  onEnd: (end: EndEvent) => Promise<void>;
}

export class Program {
  readonly id: string;
  readonly origin: Origin;
  /** Its command, on one line. */
  readonly name: string;
  readonly log: OutputLog;
  /** Resolves once it has ended, and that has been told. */
  readonly ended: Promise<void>;
  readonly #parts: Parts;
  #stoppedBy: Stopper | undefined;
  #stopping: Promise<void> | undefined;
  #ending: ProgramInfo['ended'] = null;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.id = parts.id;
    this.origin = parts.origin;
    this.name = oneLine(parts.command.command, NAME_CHARACTERS);
    this.log = parts.command.log;
    this.ended = this.#untilEnded();
  }

  get ending(): ProgramInfo['ended'] {
    return this.#ending;
  }

  async describe(): Promise<ProgramInfo> {
    const { started, process } = this.#parts.command;
    return {
      id: this.id,
      command: this.name,
      started_at: started.toISOString(),
      ports: this.#ending ? [] : await process.ports(),
      stopping: !this.#ending && this.#stoppedBy !== undefined,
      ended: this.#ending,
    };
  }

  async stop(by: Stopper): Promise<void> {
    if (!this.#ending) await (this.#stopping ??= this.#stop(by));
    await this.ended;
  }

  async #stop(by: Stopper): Promise<void> {
    const { command, onChange } = this.#parts;
    this.#stoppedBy = by;
    onChange();
    try {
      await command.process.stop();
    } catch (error) {
      this.#stoppedBy = this.#stopping = undefined;
      onChange();
      throw error;
    }
  }

  async #untilEnded(): Promise<void> {
    const { command, isWhole, clock, onEnd } = this.#parts;
    const failure = await command.finished.catch(messageOf);
    const stopped_by = this.#stoppedBy;
    const exit_code = isWhole && !stopped_by && !failure ? await command.process.exited : null;
    const duration_ms = clock.now().getTime() - command.started.getTime();
    const note = exit_code ? await command.explain().catch(messageOf) : failure;
    this.#ending = { exit_code, stopped_by, duration_ms };
    const { text, styles } = this.log.tail(LAST_WORDS_CHARACTERS);
    await onEnd({
      type: 'program_end',
      program: this.id,
      command: this.name,
      prompt_seq: this.origin.prompt_seq,
      ...this.#ending,
      output: note ? `${text}\n[${note}]` : text,
      styles: styles.length > 0 ? styles : undefined,
    });
  }
}
