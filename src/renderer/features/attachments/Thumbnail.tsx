import { useEffect, useRef } from 'react';
import { blobUrl } from '../../../shared/ipc/channels.ts';
import type { ModelImage } from '../../../shared/log/content.ts';
import { useHasBeenVisible } from '../../ui/useHasBeenVisible.ts';

type Picture = Pick<ModelImage, 'hash' | 'width' | 'height'>;

/** Three times the preview's size in CSS pixels, to stay sharp on dense screens. */
const PIXELS = 114;

async function drawCenterSquare(canvas: HTMLCanvasElement, { hash, width, height }: Picture): Promise<void> {
  const side = Math.min(width, height);
  const [left, top] = [(width - side) / 2, (height - side) / 2];
  const file = await (await fetch(blobUrl(hash))).blob();
  const bitmap = await createImageBitmap(file, left, top, side, side, {
    resizeWidth: PIXELS,
    resizeHeight: PIXELS,
    resizeQuality: 'medium',
  });
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
  bitmap.close();
}

/** Not an `img`: Chromium would keep each picture decoded at its full size, long after it has left the page. */
export function Thumbnail({ image: { hash, width, height } }: { image: Picture }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const seen = useHasBeenVisible(canvas);
  useEffect(() => {
    // Only the preview is lost: the square stays blank, and the chip still names and saves the file.
    if (seen && canvas.current)
      drawCenterSquare(canvas.current, { hash, width, height }).catch(() => undefined);
  }, [seen, hash, width, height]);
  return <canvas ref={canvas} width={PIXELS} height={PIXELS} />;
}
