// xterm.js with no display. A row that scrolls off its screen can no longer change, and is handed on.
import xterm from '@xterm/headless';
import { unstyled, type StyledText, type StyleRun } from '../../../../shared/log/styles.ts';
import { styleOf } from './cell-style.ts';
import { joinStyled } from './styled-text.ts';

/** A longer line wraps, and is joined again when it is read. */
const COLUMNS = 1024;
/** Stands in for a tab, which the emulator would turn into blanks. Unicode sets it aside for such use. */
const TAB = '\uFDD0';
const ERASE_SCROLLBACK = 3;
/** The last letters of the codes that it carries out as many times as their number says. */
const COUNTED_CODES = ['b', 'I', 'L', 'M', 'S', 'T', 'Z'];

export class Emulator {
  readonly #terminal: xterm.Terminal;
  readonly #cell: xterm.IBufferCell;
  readonly #scrolledOff: StyledText[] = [];

  constructor(rows: number) {
    const terminal = new xterm.Terminal({
      cols: COLUMNS,
      rows,
      scrollback: 1,
      convertEol: true,
      scrollOnEraseInDisplay: true,
      allowProposedApi: true,
      logLevel: 'off',
    });
    this.#terminal = terminal;
    this.#cell = terminal.buffer.normal.getNullCell();
    terminal.onScroll(() => {
      const { type, baseY } = terminal.buffer.active;
      if (type === 'normal' && baseY > 0) this.#scrolledOff.push(this.#row(0, true));
    });
    // A program may clear the screen, but not the log. Scrolling a part of the screen would also lose rows.
    terminal.parser.registerCsiHandler({ final: 'J' }, ([mode]) => mode === ERASE_SCROLLBACK);
    terminal.parser.registerCsiHandler({ final: 'r' }, () => true);
    // A binary file may hold such a code with a number that would take minutes.
    for (const final of COUNTED_CODES)
      terminal.parser.registerCsiHandler({ final }, ([count]) => Number(count) > COLUMNS);
    terminal.parser.registerEscHandler({ final: 'c' }, () => {
      const { screen } = this;
      this.#scrolledOff.push(screen, unstyled(/[^\n]$/.test(screen.text) ? '\n' : ''));
      return false;
    });
  }

  /** Resolves to the rows that it has pushed off the screen. */
  async write(text: string): Promise<StyledText> {
    await new Promise<void>((parsed) => this.#terminal.write(text.replaceAll('\t', TAB), parsed));
    return joinStyled(this.#scrolledOff.splice(0));
  }

  /** Down to the cursor or the last text, whichever is lower. */
  get screen(): StyledText {
    const buffer = this.#terminal.buffer.normal;
    let last = buffer.length - 1;
    while (last > buffer.baseY + buffer.cursorY && !buffer.getLine(last)?.translateToString(true)) last--;
    const rows = Array.from({ length: last - buffer.baseY + 1 }, (_, index) => buffer.baseY + index);
    return joinStyled(rows.map((y) => this.#row(y, y < last)));
  }

  dispose(): void {
    this.#terminal.dispose();
  }

  #row(y: number, isFollowed: boolean): StyledText {
    const buffer = this.#terminal.buffer.normal;
    const line = buffer.getLine(y);
    const text = line?.translateToString(true) ?? '';
    const styles: StyleRun[] = [];
    for (let x = 0, read = 0, offset = 0; read < text.length && line?.getCell(x, this.#cell); x++) {
      // The second half of a wide character.
      if (this.#cell.getWidth() === 0 && this.#cell.getCode() === 0) continue;
      const characters = this.#cell.getChars() || ' ';
      const end = offset + Buffer.byteLength(characters.replace(TAB, '\t'));
      const style = styleOf(this.#cell);
      const last = styles.at(-1);
      if (last?.[1] === offset && last[2] === style) last[1] = end;
      else if (style) styles.push([offset, end, style]);
      read += characters.length;
      offset = end;
    }
    const ending = isFollowed && !buffer.getLine(y + 1)?.isWrapped ? '\n' : '';
    return { text: text.replaceAll(TAB, '\t') + ending, styles };
  }
}
