import type { pictureCalls } from '../../../shared/ipc/picture-calls.ts';
import { Serial } from '../../../shared/serial.ts';
import type { Desktop, Handlers } from './handlers.ts';

export function pictureHandlers({ home }: Desktop): Handlers<typeof pictureCalls> {
  // Each SVG takes a process.
  const painting = new Serial();

  return {
    'pictures.draw': async ({ language, text, dark }) => {
      if (language === 'mermaid') return home.diagrams.draw(text, dark);
      const { rasteriseSvg } = await import('../rasterise-svg.ts');
      return painting.run(() => rasteriseSvg(text, home.clock));
    },
  };
}
