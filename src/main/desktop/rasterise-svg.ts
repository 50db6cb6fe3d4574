// A few lines of SVG can take minutes to paint, and nothing can interrupt that. So a model's SVG is painted in a
// process of its own, which is ended if it takes too much, and the window is given only the pixels.
import { app, WebContentsView } from 'electron';
import { z } from 'zod';
import type { Clock } from '../../shared/clock.ts';
import { ClewError } from '../../shared/errors.ts';
import { KIB, MIB } from '../../shared/limits.ts';
import { svgAddress, type Picture } from '../../shared/markdown/pictures.ts';

const DEADLINE_MS = 5000;
const MOST_MEMORY = 400 * MIB;
const CHECK_EVERY_MS = 100;
const LONGEST_SVG = MIB;

const PAGE = `data:text/html,<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:">`;

/** Runs in that page. An SVG with only a `viewBox` has a shape and no size, and takes the size that a reply has room for. */
const PAINT = `async (address) => {
  const image = Object.assign(new Image(), { src: address });
  await new Promise((resolve) => (image.onload = image.onerror = resolve));
  const { naturalWidth, naturalHeight } = image;
  if (!naturalWidth || !naturalHeight) return null;
  const frame = Object.assign(document.body.appendChild(document.createElement('div')), { style: 'width: 480px' });
  const { width, height } = frame.appendChild(image);
  const scale = Math.min(2, 3000 / Math.max(width, height));
  const canvas = Object.assign(document.createElement('canvas'), {
    width: Math.ceil(width * scale),
    height: Math.ceil(height * scale),
  });
  canvas.getContext('2d', { willReadFrequently: true }).drawImage(image, 0, 0, canvas.width, canvas.height);
  return { png: canvas.toDataURL().split(',')[1], width, height };
}`;

const Painted = z.object({ png: z.base64(), width: z.number(), height: z.number() }).nullable();

/** Fails once the process has taken too much time or memory. */
function watch(pid: number, clock: Clock): Disposable & { exceeded: Promise<never> } {
  const { promise, reject } = Promise.withResolvers<never>();
  const deadline = clock.now().getTime() + DEADLINE_MS;
  let cancel = clock.after(CHECK_EVERY_MS, check);
  function check() {
    const kibibytes = app.getAppMetrics().find((metrics) => metrics.pid === pid)?.memory.workingSetSize ?? 0;
    if (kibibytes * KIB > MOST_MEMORY || clock.now().getTime() > deadline)
      reject(new ClewError('invalid', 'This SVG is too complex to paint.'));
    else cancel = clock.after(CHECK_EVERY_MS, check);
  }
  return { exceeded: promise, [Symbol.dispose]: () => cancel() };
}

export async function rasteriseSvg(svg: string, clock: Clock): Promise<Picture> {
  if (svg.length > LONGEST_SVG) throw new ClewError('invalid', 'This SVG is over 1 MB.');
  const { webContents } = new WebContentsView({ webPreferences: { sandbox: true } });
  try {
    await webContents.loadURL(PAGE);
    using limits = watch(webContents.getOSProcessId(), clock);
    const painting = webContents.executeJavaScript(`(${PAINT})(${JSON.stringify(svgAddress(svg))})`);
    const painted = Painted.parse(await Promise.race([painting, limits.exceeded]));
    if (!painted) throw new ClewError('invalid', 'This is not a whole, well-formed SVG.');
    const { png, ...size } = painted;
    return { bytes: new Uint8Array(Buffer.from(png, 'base64')), media_type: 'image/png', ...size };
  } finally {
    webContents.close();
  }
}
