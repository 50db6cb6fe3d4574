// A command's output as it may be stored and shown: through a terminal, then masked, and bounded in memory.
import { KIB } from '../../../../shared/limits.ts';
import { shifted, unstyled, type StyledText } from '../../../../shared/log/styles.ts';
import { joinStyled, restyle, tailOf } from './styled-text.ts';
import { Terminal } from './terminal.ts';

/** It keeps at least this much of its end, and at most twice as much. */
const KEPT_CHARACTERS = 256 * KIB;
/** More than any one secret, which may have begun above the screen. */
const CONTEXT_CHARACTERS = 16 * KIB;

/** What a log needs of the masker in workspace/secrets. */
export interface StreamMasker {
  stream(): { write(chunk: string): string; end(): string };
}

export class OutputLog {
  readonly #terminal = new Terminal();
  readonly #masker: StreamMasker;
  readonly #stream: ReturnType<StreamMasker['stream']>;
  /** The end of what the stream has been given. */
  #context = '';
  #kept = unstyled('');
  #keptBytes = 0;
  #droppedLines = 0;
  #screen: StyledText | undefined;
  #revision = 0;

  constructor(masker: StreamMasker) {
    this.#masker = masker;
    this.#stream = masker.stream();
  }

  /** Rises with each write. */
  get revision(): number {
    return this.#revision;
  }

  /** Of all that it still holds. */
  get length(): number {
    return this.#kept.text.length + this.screen.text.length;
  }

  /** Resolves to the text that has now settled, which nothing can redraw. */
  async write(chunk: string): Promise<StyledText> {
    const settled = await this.#terminal.write(chunk);
    this.#context = (this.#context + settled.text).slice(-CONTEXT_CHARACTERS);
    return this.#keep(restyle(settled, this.#stream.write(settled.text)));
  }

  /** Settles the rest. */
  end(): StyledText {
    const screen = this.#terminal.takeScreen();
    this.#context = '';
    return this.#keep(restyle(screen, this.#stream.write(screen.text) + this.#stream.end()));
  }

  /** What follows the settled text for now. A stream of its own masks it, as it may be given again. */
  get screen(): StyledText {
    if (this.#screen) return this.#screen;
    const { screen } = this.#terminal;
    const stream = this.#masker.stream();
    stream.write(this.#context);
    return (this.#screen = restyle(screen, stream.write(screen.text)));
  }

  tail(characters: number): StyledText {
    return tailOf(joinStyled([tailOf(this.#kept, characters, this.#keptBytes), this.screen]), characters);
  }

  /** All that it still holds, and the number of the first of these lines. */
  lines(): { first: number; lines: string[] } {
    const lines = (this.#kept.text + this.screen.text).split('\n');
    if (lines.at(-1) === '') lines.pop();
    return { first: this.#droppedLines + 1, lines };
  }

  #keep(settled: StyledText): StyledText {
    this.#screen = undefined;
    this.#revision++;
    this.#kept.text += settled.text;
    for (const run of shifted(settled.styles, this.#keptBytes)) this.#kept.styles.push(run);
    this.#keptBytes += Buffer.byteLength(settled.text);
    if (this.#kept.text.length > 2 * KEPT_CHARACTERS) this.#dropStart();
    return settled;
  }

  #dropStart(): void {
    const { text } = this.#kept;
    this.#kept = tailOf(this.#kept, KEPT_CHARACTERS, this.#keptBytes);
    this.#keptBytes = Buffer.byteLength(this.#kept.text);
    const dropped = text.length - this.#kept.text.length;
    for (let at = 0; at < dropped; at++) if (text[at] === '\n') this.#droppedLines++;
  }
}
