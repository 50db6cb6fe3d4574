// Shows a running command: as a screen for the window, and as text that only grows for whoever cannot redraw.
import type { Clock } from '../../../../shared/clock.ts';
import { LIVE_OUTPUT_CHARACTERS } from '../../../../shared/limits.ts';
import type { StyledText } from '../../../../shared/log/styles.ts';
import type { OutputLog } from './output-log.ts';

const FRAME_MS = 50;

export interface Viewer {
  onOutput: (delta: string) => void;
  /** The end of the output, in place of the last that was given. */
  onScreen: (screen: StyledText) => void;
}

const wholeLines = (text: string) => text.slice(0, text.lastIndexOf('\n') + 1);

function sharedStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}

export class LiveOutput {
  readonly #log: OutputLog;
  readonly #viewer: Viewer;
  readonly #clock: Clock;
  /** Lines that were passed on while they were still on the screen. One that is then redrawn is passed on again. */
  #ahead = '';
  #cancelFrame: (() => void) | undefined;

  constructor(log: OutputLog, viewer: Viewer, clock: Clock) {
    this.#log = log;
    this.#viewer = viewer;
    this.#clock = clock;
    this.#drawFrame();
  }

  /** To be called after each write to the log, with the text that it settled. */
  update(settled: string): void {
    this.#settle(settled);
    this.#cancelFrame ??= this.#clock.after(FRAME_MS, () => this.#drawFrame());
  }

  /** `rest` is all that follows the settled text. */
  end(rest: string): void {
    this.#cancelFrame?.();
    this.#settle(rest);
  }

  #settle(text: string): void {
    const shared = sharedStart(this.#ahead, text);
    const wasRedrawn = shared !== text && shared !== this.#ahead;
    this.#pass(text.slice((wasRedrawn ? wholeLines(shared) : shared).length));
    this.#ahead = wasRedrawn ? '' : this.#ahead.slice(shared.length);
  }

  #drawFrame(): void {
    this.#cancelFrame = undefined;
    const lines = wholeLines(this.#log.screen.text);
    if (lines.startsWith(this.#ahead)) {
      this.#pass(lines.slice(this.#ahead.length));
      this.#ahead = lines;
    }
    this.#viewer.onScreen(this.#log.tail(LIVE_OUTPUT_CHARACTERS));
  }

  #pass(delta: string): void {
    if (delta !== '') this.#viewer.onOutput(delta);
  }
}
