import { ResizeFilterType, ResizeFit, Transformer } from '@napi-rs/image';
import { MIB } from '../../shared/limits.ts';
import type { ModelImage } from '../../shared/log/content.ts';
import type { BlobStore } from '../blobs/blob-store.ts';

/** Anthropic's standard size, and the strictest of the providers' limits. */
const LONG_EDGE = 1568;
/** Past this a lossless copy is a photograph, and JPEG serves as well at a tenth of the size. */
const LOSSLESS_BYTES = MIB;
const JPEG_QUALITY = 85;

/** Stores an upright copy that every provider takes. The work runs on the thread pool. */
export async function storeModelImage(blobs: BlobStore, original: Uint8Array): Promise<ModelImage> {
  const { width, height, format } = await new Transformer(original).metadata();
  const upright = () => {
    const image = new Transformer(original).rotate();
    if (Math.max(width, height) <= LONG_EDGE) return image;
    return image.resize(LONG_EDGE, LONG_EDGE, ResizeFilterType.Triangle, ResizeFit.Inside);
  };
  const png = format === 'jpeg' ? undefined : await upright().png();
  const lossless = png !== undefined && png.length <= LOSSLESS_BYTES;
  const bytes = lossless ? png : await upright().jpeg(JPEG_QUALITY);
  const copy = await new Transformer(bytes).metadata();
  const media_type = lossless ? 'image/png' : 'image/jpeg';
  return { ...(await blobs.put(bytes)), media_type, width: copy.width, height: copy.height };
}
