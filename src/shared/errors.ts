export type ErrorCode =
  | 'invalid' // the request itself is wrong
  | 'not_found'
  | 'too_large'
  | 'limit' // there are as many as there may be
  | 'conflict' // it contradicts an earlier request
  | 'busy' // another turn or process holds what is needed
  | 'unavailable' // not possible in this state, such as a rewind outside git
  | 'newer_format'
  | 'damaged'
  | 'not_saved' // the disk refused a write
  | 'no_model'
  | 'auth'
  | 'provider'
  | 'context_full'
  | 'command_failed'
  | 'internal';

/** How a failure crosses a boundary: to the window, out of a worker, into a log. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

/** A failure whose message is written for the user. */
export class ClewError extends Error implements Failure {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const toFailure = (error: unknown): Failure => ({
  code: error instanceof ClewError ? error.code : 'internal',
  message: messageOf(error),
});

export const failedWith = (error: unknown, code: ErrorCode): error is ClewError =>
  error instanceof ClewError && error.code === code;

/** A result as plain data, since thrown errors lose their code between processes and threads. */
export type Outcome<T> = { ok: true; value: T } | { ok: false; failure: Failure };

export async function toOutcome<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, failure: toFailure(error) };
  }
}

export function fromOutcome<T>(outcome: Outcome<T>): T {
  if (outcome.ok) return outcome.value;
  throw new ClewError(outcome.failure.code, outcome.failure.message);
}
