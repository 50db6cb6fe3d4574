import type { IncomingMessage } from 'node:http';
import { ClewError, messageOf } from '../../shared/errors.ts';
import { decodeText } from '../disk/text.ts';

/** Stops reading at the limit. No body at all counts as `{}`. */
export async function readJsonBody(request: IncomingMessage, maxBytes: number): Promise<object> {
  const checkSize = (size: number) => {
    if (size > maxBytes)
      throw new ClewError(
        'too_large',
        `body: This request holds at most ${maxBytes.toLocaleString('en')} bytes.`,
      );
  };
  checkSize(Number(request.headers['content-length'] ?? 0));
  // The socket must stay open, so that the error response can be sent.
  const source: AsyncIterable<Buffer> = request.iterator({ destroyOnReturn: false });
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of source) {
      checkSize((size += chunk.length));
      chunks.push(chunk);
    }
    const body: unknown = size === 0 ? {} : JSON.parse(decodeText(Buffer.concat(chunks)));
    if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body;
    throw new ClewError('invalid', 'body: Expected a JSON object');
  } catch (error) {
    throw error instanceof ClewError
      ? error
      : new ClewError('invalid', `body: Not JSON: ${messageOf(error)}`);
  }
}
