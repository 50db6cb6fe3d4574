// A terminal cell's look, in words. Any colour becomes the nearest of a few, for which each theme has a legible shade.
import type { IBufferCell } from '@xterm/headless';

/** The first eight of a terminal's palette. Black and white are left to the theme. */
const BASIC = [undefined, 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', undefined];
const BRIGHT_BLACK = 8;
const CUBE_START = 16;
const GREYS_START = 232;

/** A channel counts as lit if it is nearer the strongest than the weakest. The three bits index `BASIC`. */
function nearest(channels: number[]): string | undefined {
  const [least, most] = [Math.min(...channels), Math.max(...channels)];
  if (most - least <= most / 5) return 'grey';
  return BASIC[
    channels.reduce((bits, level, index) => bits | (level * 2 > least + most ? 1 << index : 0), 0)
  ];
}

function nameOf(colour: number, isRgb: boolean): string | undefined {
  if (isRgb) return nearest([colour >> 16, (colour >> 8) & 0xff, colour & 0xff]);
  if (colour === BRIGHT_BLACK || colour >= GREYS_START) return 'grey';
  if (colour < CUBE_START) return BASIC[colour % BASIC.length];
  return nearest([36, 6, 1].map((step) => Math.floor((colour - CUBE_START) / step) % 6));
}

/** '' for ordinary text. `filled` puts the colour behind the text. */
export function styleOf(cell: IBufferCell): string {
  if (cell.isAttributeDefault()) return '';
  const behind = cell.isBgDefault() ? undefined : nameOf(cell.getBgColor(), cell.isBgRGB());
  const ink = cell.isFgDefault() ? undefined : nameOf(cell.getFgColor(), cell.isFgRGB());
  return [
    behind ?? ink ?? (cell.isDim() && 'grey'),
    (behind ?? cell.isInverse()) && 'filled',
    cell.isBold() && 'bold',
    cell.isItalic() && 'italic',
    cell.isUnderline() && 'underline',
    cell.isStrikethrough() && 'struck',
  ]
    .filter(Boolean)
    .join(' ');
}
