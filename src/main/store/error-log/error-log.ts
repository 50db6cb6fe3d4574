// Failures that are Clew's own. A message can quote a conversation or a key, so only kind and place are kept.
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../../../package.json' with { type: 'json' };
import type { Clock } from '../../../shared/clock.ts';
import { toFailure } from '../../../shared/errors.ts';
import { KIB } from '../../../shared/limits.ts';
import { renameWithRetriesSync } from '../../disk/atomic-write.ts';
import { toLine } from '../../disk/append-log.ts';
import { makeFolder, PRIVATE_FILE } from '../../disk/folders.ts';
import { errnoOf } from '../../disk/fs-errors.ts';

const FILE_BYTES = 256 * KIB;
const MOST_CAUSES = 4;
const FRAME = /(?<=^ +at ).*:\d+:\d+\)?$/gm;
const CONSTANT = /^[A-Z][A-Z_]{1,63}$/;

/** The stack begins with the message, which may have lines that look like frames. */
function framesOf({ stack = '', message }: Error): string[] {
  const start = stack.indexOf(message);
  return start === -1 ? [] : (stack.slice(start + message.length).match(FRAME) ?? []);
}

function outline(error: unknown, causes = MOST_CAUSES): object {
  if (!(error instanceof Error)) return { kind: typeof error };
  return {
    kind: error.constructor.name,
    code: errnoOf(error)?.match(CONSTANT)?.[0],
    stack: framesOf(error),
    cause: error.cause === undefined || causes === 0 ? undefined : outline(error.cause, causes - 1),
  };
}

export class ErrorLog {
  readonly #folder: string;
  readonly #clock: Clock;

  constructor(folder: string, clock: Clock) {
    this.#folder = folder;
    this.#clock = clock;
  }

  /** Ignores a failure that the user can fix, such as a full disk. `source` must hold no user text. */
  recordIfInternal(source: string, error: unknown): void {
    if (toFailure(error).code === 'internal') this.record(source, error);
  }

  /** Synchronous, as the process may be about to end. Never throws. */
  record(source: string, error?: unknown): void {
    const path = join(this.#folder, 'errors.jsonl');
    const entry = { at: this.#clock.now().toISOString(), version: manifest.version, source };
    try {
      makeFolder(this.#folder);
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= FILE_BYTES)
        renameWithRetriesSync(path, join(this.#folder, 'errors.old.jsonl'));
      const line = toLine(error === undefined ? entry : { ...entry, ...outline(error) });
      appendFileSync(path, line, { mode: PRIVATE_FILE });
    } catch {
      // There is nowhere left to report it.
    }
  }
}
