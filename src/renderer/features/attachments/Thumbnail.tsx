import { useEffect, useRef } from 'react';
import { blobUrl } from '../../../shared/ipc/channels.ts';
import type { ModelImage } from '../../../shared/log/content.ts';
import { useSeen } from '../../ui/useSeen.ts';

type Picture = Pick<ModelImage, 'hash' | 'width' | 'height'>;

/** Sharp at three device pixels to each of the preview's. */
const PIXELS = 114;

async function drawMiddle(canvas: HTMLCanvasElement, { hash, width, height }: Picture): Promise<void> {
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
  const seen = useSeen(canvas);
  useEffect(() => {
    // A blob that is missing leaves the square blank.
    if (seen && canvas.current) drawMiddle(canvas.current, { hash, width, height }).catch(() => undefined);
  }, [seen, hash, width, height]);
  return <canvas ref={canvas} width={PIXELS} height={PIXELS} />;
}
