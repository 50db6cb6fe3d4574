import { globalShortcut } from 'electron';
import { whyReserved } from './reserved-keys.ts';

/** The one key combination that opens the quick thread from any app. */
export class GlobalShortcut {
  readonly #pressed: () => void;
  /** Why it does not work, if it does not. */
  problem: string | null = null;

  constructor(pressed: () => void) {
    this.#pressed = pressed;
  }

  use(accelerator: string | null): void {
    globalShortcut.unregisterAll();
    this.problem =
      accelerator === null
        ? null
        : (whyReserved(accelerator, process.platform) ?? this.#register(accelerator));
  }

  #register(accelerator: string): string | null {
    const instead = 'Choose another, or bind one to "clew quick" in your desktop\'s settings.';
    try {
      if (globalShortcut.register(accelerator, this.#pressed)) return null;
      return `${accelerator} is taken by another app, or this desktop allows no global shortcuts. ${instead}`;
    } catch {
      return `"${accelerator}" is not a key combination. ${instead}`;
    }
  }
}
