// Draws build/icons from the logo. Run it after changing either: node build/draw-icons.mjs
import { writeFileSync } from 'node:fs';
import { Transformer } from '@napi-rs/image';

const THREAD =
  'M5.2 8.5c6.6 1.3 13 6.9 15.2 15.4M3.1 14.2c5.4 1.3 10.1 5.7 11.7 11.7M12.3 11.4c1.6-2.9 3.8-5.1 6.1-6.4M16.7 15.9c1.6-2.9 3.9-5.1 6.7-6.5M14 26c5 0 6 3 10 3 3 0 5-1.5 6-4';

/** Its own background keeps it legible on light and dark panels alike. */
const logo = (/** @type {number} */ stroke) => `
  <rect width="44" height="44" rx="10" fill="#5151d3"/>
  <g transform="translate(6.5 5.5)" fill="none" stroke="#fff" stroke-width="${stroke}" stroke-linecap="round">
    <circle cx="14" cy="15" r="11"/><path d="${THREAD}"/>
  </g>`;

const badge = (/** @type {string} */ colour, /** @type {string} */ mark) =>
  `<circle cx="32" cy="32" r="11" fill="${colour}" stroke="#fff" stroke-width="2"/>
   <path d="${mark}" fill="none" stroke="#111" stroke-width="3" stroke-linecap="round"/>`;

/** @type {[name: string, pixels: number, content: string][]} */
const ICONS = [
  ['app', 512, logo(1.8)],
  ['window', 128, logo(1.8)],
  ['tray-idle', 64, logo(2.4)],
  ['tray-working', 64, logo(2.4) + badge('#74d69a', 'M26.5 32h.1M32 32h.1M37.5 32h.1')],
  ['tray-approval', 64, logo(2.4) + badge('#f5b83d', 'M32 26v6.5M32 38h.1')],
];

for (const [name, pixels, content] of ICONS) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${pixels}" height="${pixels}" viewBox="0 0 44 44">${content}</svg>`;
  writeFileSync(
    new URL(`icons/${name}.png`, import.meta.url),
    await Transformer.fromSvg(svg).resize(pixels, pixels).png(),
  );
}
