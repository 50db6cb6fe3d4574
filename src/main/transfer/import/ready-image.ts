// Making a copy of each picture for the model would slow an import twentyfold. Most need none:
// the other tool has already scaled them and sent them to a model, so they are judged by their header and their end.
import { imageMeta } from 'image-meta';
import type { ModelImage } from '../../../shared/log/content.ts';

/** Anthropic's limits, the strictest: on a side when a request has many images, and 5 MB once in base64. */
const LONG_EDGE = 2000;
const IMAGE_BYTES = 3_750_000;

const KINDS = new Map<string | undefined, [ModelImage['media_type'], isWhole: (bytes: Buffer) => boolean]>([
  ['png', ['image/png', (bytes) => bytes.toString('latin1', bytes.length - 8, bytes.length - 4) === 'IEND']],
  ['jpg', ['image/jpeg', (bytes) => bytes.toString('hex', bytes.length - 2) === 'ffd9']],
  ['webp', ['image/webp', (bytes) => bytes.readUInt32LE(4) + 8 === bytes.length]],
]);

/** Undefined unless the bytes are an upright picture that every provider takes as it is. */
export function readyImage(bytes: Buffer): Omit<ModelImage, 'hash' | 'size'> | undefined {
  try {
    const { type, width, height, orientation = 1 } = imageMeta(bytes);
    const [media_type, isWhole] = KINDS.get(type) ?? [];
    const fits =
      bytes.length <= IMAGE_BYTES && Math.min(width, height) > 0 && Math.max(width, height) <= LONG_EDGE;
    return media_type && fits && orientation === 1 && isWhole?.(bytes)
      ? { media_type, width, height }
      : undefined;
  } catch {
    return undefined;
  }
}
