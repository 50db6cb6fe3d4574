// Output as a terminal would leave it. Ordinary text goes round the emulator, which is slow to load and to run.
import { KIB } from '../../../../shared/limits.ts';
import { unstyled, type StyledText } from '../../../../shared/log/styles.ts';
import type { Emulator } from './emulator.ts';
import { joinStyled } from './styled-text.ts';

/** How far up a program can go to redraw. */
const ROWS = 64;
const SCREEN_CHARACTERS = 16 * KIB;
// oxlint-disable-next-line no-control-regex -- bell, backspace and escape are what it looks for
const NEEDS_EMULATOR = /[\x07\x08\x1b]|\r[^\n]/;

const withoutReturns = (text: string) => unstyled(text.replaceAll('\r', ''));

/** Where the lines begin that would still be on the screen. */
function screenStart(text: string): number {
  let start = text.length;
  for (let row = 0, end = text.length; row < ROWS && start > 0; row++, end = start - 1) {
    const lineStart = end === 0 ? 0 : text.lastIndexOf('\n', end - 1) + 1;
    if (text.length - lineStart > SCREEN_CHARACTERS) break;
    start = lineStart;
  }
  return start;
}

export class Terminal {
  #emulator: Emulator | undefined;
  /** The screen, for as long as no emulator holds it. */
  #plain = '';

  /** What may yet be redrawn. */
  get screen(): StyledText {
    return this.#emulator?.screen ?? withoutReturns(this.#plain);
  }

  /** Resolves to the text that has now left the screen. One call must end before the next begins. */
  async write(chunk: string): Promise<StyledText> {
    const isOrdinary = !NEEDS_EMULATOR.test(this.#plain.slice(-1) + chunk);
    if (!this.#emulator) return isOrdinary ? this.#writePlain(chunk) : this.#startEmulator(chunk);
    if (!isOrdinary || chunk.split('\n', ROWS + 1).length <= ROWS) return this.#emulator.write(chunk);
    // A whole screen of ordinary text leaves nothing for the emulator to do.
    const secondLine = chunk.indexOf('\n') + 1;
    const scrolledOff = await this.#emulator.write(chunk.slice(0, secondLine));
    return joinStyled([scrolledOff, this.takeScreen(), this.#writePlain(chunk.slice(secondLine))]);
  }

  /** Leaves the screen empty. */
  takeScreen(): StyledText {
    const { screen } = this;
    this.#emulator?.dispose();
    this.#emulator = undefined;
    this.#plain = '';
    return screen;
  }

  #writePlain(chunk: string): StyledText {
    const text = this.#plain + chunk;
    const start = screenStart(text);
    this.#plain = text.slice(start);
    return withoutReturns(text.slice(0, start));
  }

  async #startEmulator(chunk: string): Promise<StyledText> {
    const { Emulator } = await import('./emulator.ts');
    const emulator = new Emulator(ROWS);
    const scrolledOff = await emulator.write(this.#plain + chunk);
    this.#emulator = emulator;
    this.#plain = '';
    return scrolledOff;
  }
}
