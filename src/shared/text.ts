/** One line of at most `limit` characters, never cut inside one. */
export function oneLine(text: string, limit: number): string {
  const flat = text
    .trimStart()
    .slice(0, limit * 8)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return Array.from(flat).slice(0, limit).join('').trimEnd().toWellFormed();
}

/** Text as it is compared in a search: without case or accents. */
export const foldText = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
