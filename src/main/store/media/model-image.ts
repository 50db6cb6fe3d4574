import { ResizeFilterType, ResizeFit, Transformer } from '@napi-rs/image';
import { GifReader } from 'omggif';
import { MIB } from '../../../shared/limits.ts';
import type { ModelImage } from '../../../shared/log/content.ts';
import type { BlobStore } from '../blobs/blob-store.ts';

/** Anthropic's standard size, and the strictest of the providers' limits. */
const LONG_EDGE = 1568;
/** Past this a lossless copy is a photograph, and JPEG serves as well at a tenth of the size. */
const LOSSLESS_BYTES = MIB;
const JPEG_QUALITY = 85;
const COLLECTOR_NUDGE_BYTES = 64 * MIB;
/** A limit, since a few bytes of header can claim four billion pixels. */
const GIF_PIXELS = 100_000_000;
const PHOTO_TYPES = ['image/jpeg', 'image/heic', 'image/heif'];

interface Picture {
  width: number;
  height: number;
  /** A transformer can be used only once. */
  upright: () => Transformer;
}

const fromPixels = (data: Uint8ClampedArray, width: number, height: number): Picture => ({
  width,
  height,
  upright: () => Transformer.fromRgbaPixels(data, width, height),
});

async function decode(original: Uint8Array, type: string): Promise<Picture> {
  if (type.startsWith('image/hei')) {
    // libheif turns the picture upright as it decodes.
    const { width, height, data } = await (await import('heic-decode')).default({ buffer: original });
    return fromPixels(data, width, height);
  }
  if (type === 'image/gif') {
    const gif = new GifReader(original);
    if (gif.width * gif.height > GIF_PIXELS) throw new Error('it has too many pixels');
    const firstFrame = new Uint8ClampedArray(gif.width * gif.height * 4);
    gif.decodeAndBlitFrameRGBA(0, firstFrame);
    return fromPixels(firstFrame, gif.width, gif.height);
  }
  const { width, height } = await new Transformer(original).metadata();
  return { width, height, upright: () => new Transformer(original).rotate() };
}

/** Stores an upright copy that every provider takes. */
export async function storeModelImage(
  blobs: BlobStore,
  original: Uint8Array,
  type: string,
): Promise<ModelImage> {
  const { width, height, upright } = await decode(original, type);
  const fitted = () =>
    Math.max(width, height) <= LONG_EDGE
      ? upright()
      : upright().resize(LONG_EDGE, LONG_EDGE, ResizeFilterType.Triangle, ResizeFit.Inside);
  const png = PHOTO_TYPES.includes(type) ? undefined : await fitted().png();
  const lossless = png !== undefined && png.length <= LOSSLESS_BYTES;
  const bytes = lossless ? png : await fitted().jpeg(JPEG_QUALITY);
  const copy = await new Transformer(bytes).metadata();
  // Decoded pixels are freed by the garbage collector, which does not know their size and would let a gigabyte
  // pile up. An untouched buffer takes no memory, but its size prompts a collection.
  Buffer.allocUnsafeSlow(COLLECTOR_NUDGE_BYTES);
  const media_type = lossless ? 'image/png' : 'image/jpeg';
  return { ...(await blobs.put(bytes)), media_type, width: copy.width, height: copy.height };
}
