// Copies of a picture that every provider takes: upright, opaque and small enough.
import { JsColorType, ResizeFilterType, ResizeFit, Transformer, type Orientation } from '@napi-rs/image';
import { MIB } from '../../../../shared/limits.ts';
import { MOST_PICTURES, type LabelledPicture, type Picture, type Reading } from './reading.ts';

/** Anthropic's standard size, and the strictest of the providers' limits. */
export const LONG_EDGE = 1568;
/** Providers scale down a picture with more pixels. */
const TILE_PIXELS = 1_200_000;
/** A line of text that one tile cuts is whole in the next. */
const TILE_OVERLAP = 48;
/** Below this scale, a screenshot's text cannot be read. */
const LEGIBLE_SCALE = 0.55;
/** Past this a lossless copy is a photograph, and JPEG serves as well at a tenth of the size. */
const LOSSLESS_BYTES = MIB;
const JPEG_QUALITY = 85;
const RGBA = 4;
const [WHITE, NEARLY_WHITE, DARK] = [255, 235, 48];
const OPAQUE_TYPES = [JsColorType.L8, JsColorType.Rgb8];

export interface Source {
  width: number;
  height: number;
  /** It has no transparency, and gains nothing from a lossless copy. */
  isPhoto?: boolean;
  /** A transformer can be used only once. */
  upright: () => Transformer;
}

interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

export const fromPixels = ({ data, width, height }: Pixels): Source => ({
  width,
  height,
  upright: () => Transformer.fromRgbaPixels(data, width, height),
});

/** Without an `orientation`, the decoder finds that of a JPEG or a TIFF itself. */
export async function fromFile(bytes: Uint8Array, orientation?: Orientation): Promise<Source> {
  const { width, height, format } = await new Transformer(bytes).metadata();
  return {
    width,
    height,
    isPhoto: format === 'jpeg',
    upright: () => new Transformer(bytes).rotate(orientation),
  };
}

const within = ({ width, height, upright }: Source, edge: number): Transformer =>
  Math.max(width, height) <= edge
    ? upright()
    : upright().resize(edge, edge, ResizeFilterType.Triangle, ResizeFit.Inside);

/** On white, unless nothing would then show, as of a white logo. */
async function flatten(png: Buffer, { width, height }: Omit<Pixels, 'data'>): Promise<Pixels> {
  const on = (grey: number) => {
    const ground = Buffer.alloc(width * height * RGBA, Buffer.from([grey, grey, grey, WHITE]));
    return Transformer.fromRgbaPixels(ground, width, height).overlay(png, 0, 0).rawPixels();
  };
  const onWhite = await on(WHITE);
  return { data: onWhite.some((value) => value < NEARLY_WHITE) ? onWhite : await on(DARK), width, height };
}

async function encode(source: Source, ready?: Buffer): Promise<Picture> {
  const png = source.isPhoto ? undefined : (ready ?? (await within(source, LONG_EDGE).png()));
  const lossless = png !== undefined && png.length <= LOSSLESS_BYTES;
  const bytes = lossless ? png : await within(source, LONG_EDGE).jpeg(JPEG_QUALITY);
  const { width, height } = await new Transformer(bytes).metadata();
  return { bytes, media_type: lossless ? 'image/png' : 'image/jpeg', width, height };
}

/** The whole picture in one copy. */
export async function fitted(source: Source): Promise<Picture> {
  if (source.isPhoto) return encode(source);
  const png = await within(source, LONG_EDGE).png();
  const copy = await new Transformer(png).metadata();
  return OPAQUE_TYPES.includes(copy.colorType)
    ? encode(source, png)
    : encode(fromPixels(await flatten(png, copy)));
}

function crop(whole: Pixels, left: number, top: number, width: number, height: number): Pixels {
  const data = new Uint8Array(width * height * RGBA);
  for (let row = 0; row < height; row++) {
    const start = ((top + row) * whole.width + left) * RGBA;
    data.set(whole.data.subarray(start, start + width * RGBA), row * width * RGBA);
  }
  return { data, width, height };
}

/** Cuts up a picture that is too long to be legible in one copy, such as a screenshot of a whole page. */
export async function tiled(source: Source): Promise<Pick<Reading, 'pictures' | 'left_out'>> {
  const [short, long] = [Math.min(source.width, source.height), Math.max(source.width, source.height)];
  if (long <= 2 * short || LONG_EDGE / long >= LEGIBLE_SCALE) return {};
  const png = await within(source, Math.floor((long * LONG_EDGE) / short)).png();
  const whole = await flatten(png, await new Transformer(png).metadata());
  const isTall = whole.height > whole.width;
  const [across, along] = isTall ? [whole.width, whole.height] : [whole.height, whole.width];
  const longest = Math.min(LONG_EDGE, Math.floor(TILE_PIXELS / across));
  const count = Math.ceil((along - TILE_OVERLAP) / (longest - TILE_OVERLAP));
  const step = Math.ceil((along - TILE_OVERLAP) / count);

  const pictures: LabelledPicture[] = [];
  for (let index = 0; index < Math.min(count, MOST_PICTURES); index++) {
    const start = index * step;
    const length = Math.min(step + TILE_OVERLAP, along - start);
    const tile = isTall ? crop(whole, 0, start, across, length) : crop(whole, start, 0, length, across);
    const label = `part ${index + 1} of ${count} from the ${isTall ? 'top' : 'left'}`;
    pictures.push({ ...(await encode(fromPixels(tile))), label });
  }
  return { pictures, left_out: count > MOST_PICTURES ? [`all after part ${MOST_PICTURES} of ${count}`] : [] };
}
