import { ClewError } from './errors.ts';

/** A request failed at the proxy or at a certificate. `fetch` gives this as the cause of its own error. */
export class NetworkError extends ClewError {
  /** Asking again may work, with nothing changed. */
  readonly retryable: boolean;

  constructor(message: string, { retryable = false } = {}) {
    super('unavailable', message);
    this.retryable = retryable;
  }
}

/** The innermost cause, which is the only place where `fetch` names a fault. */
export const rootCause = (error: unknown): unknown =>
  error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;

export function networkErrorIn(error: unknown): NetworkError | undefined {
  const cause = rootCause(error);
  return cause instanceof NetworkError ? cause : undefined;
}
