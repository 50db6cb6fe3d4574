// Gets an address's bytes. Each host on the way is allowed before it is looked up or reached.
import { targetOf, type FetchAction } from '../../../../shared/approval.ts';
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import { MIB } from '../../../../shared/limits.ts';
import { unlessAborted } from '../../unless-aborted.ts';
import { actionFor, parseAddress, routeOf } from './destination.ts';
import type { Web, WebResponse } from './web.ts';

export const MOST_BYTES = 5 * MIB;
const SECONDS = 30;
const MOST_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Download {
  /** After any redirects. */
  url: URL;
  status: number;
  contentType: string;
  bytes: Buffer;
  /** There was more than `MOST_BYTES`. */
  cut: boolean;
}

interface DownloadParts {
  web: Web;
  clock: Clock;
  signal: AbortSignal;
  /** Throws if the action is denied. */
  permit: (action: FetchAction) => Promise<void>;
}

/** Runs steps that share one time limit. The time between them, in which the user decides, does not count. */
function withinDeadline(clock: Clock, stop: AbortSignal) {
  let left = SECONDS * 1000;
  return async <T>(step: (signal: AbortSignal) => Promise<T>): Promise<T> => {
    const late = new AbortController();
    const signal = AbortSignal.any([stop, late.signal]);
    const began = clock.now().getTime();
    const cancel = clock.after(left, () =>
      late.abort(new ClewError('unavailable', `The page did not arrive within ${SECONDS} s.`)),
    );
    try {
      return await unlessAborted(step(signal), signal);
    } finally {
      cancel();
      left -= clock.now().getTime() - began;
    }
  };
}

async function readBody({ body }: WebResponse): Promise<Pick<Download, 'bytes' | 'cut'>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    if ((size += chunk.length) > MOST_BYTES) return { bytes: Buffer.concat(chunks, MOST_BYTES), cut: true };
  }
  return { bytes: Buffer.concat(chunks), cut: false };
}

/** The first address's own host must have been allowed already. */
export async function download(first: URL, { web, clock, signal, permit }: DownloadParts): Promise<Download> {
  const timed = withinDeadline(clock, signal);
  const allowed = new Set([targetOf(actionFor(first))]);
  async function admit(action: FetchAction): Promise<void> {
    if (!allowed.has(targetOf(action))) await permit(action);
    allowed.add(targetOf(action));
  }

  let url = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    await admit(actionFor(url));
    const { addresses, action } = routeOf(url, await timed(() => web.resolve(url)));
    if (action) await admit(action);
    const outcome = await timed(async (ended) => {
      await using response = await web.get(url, addresses, ended);
      const { status } = response;
      const location = REDIRECTS.includes(status) && response.header('location');
      if (location) return parseAddress(location, url);
      return {
        url,
        status,
        contentType: response.header('content-type') ?? '',
        ...(await readBody(response)),
      };
    });
    if (!(outcome instanceof URL)) return outcome;
    url = outcome;
  }
  throw new ClewError('unavailable', `The address redirects more than ${MOST_REDIRECTS} times.`);
}
