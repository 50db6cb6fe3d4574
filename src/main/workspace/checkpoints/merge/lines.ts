// A file as lines, in a form that keeps every byte.

/** Big-endian text is read as little-endian, in which its line feed is U+0A00. */
const WIDE = [
  { mark: 'fffe', encoding: 'utf16le', newline: '\n' },
  { mark: 'feff', encoding: 'utf16le', newline: '\u0a00' },
] as const;
export const BYTES = { encoding: 'latin1', newline: '\n' } as const;

export type Layout = (typeof WIDE)[number] | typeof BYTES;

export const wideLayoutOf = (bytes: Buffer): Layout | undefined =>
  bytes.length % 2 === 0 ? WIDE.find(({ mark }) => bytes.toString('hex', 0, 2) === mark) : undefined;

/** Undefined if it is not text. */
export const layoutOf = (bytes: Buffer): Layout | undefined =>
  wideLayoutOf(bytes) ?? (bytes.includes(0) ? undefined : BYTES);

/** Each with its ending. */
export const splitLines = (bytes: Buffer, { encoding, newline }: Layout): string[] =>
  bytes.length === 0 ? [] : bytes.toString(encoding).split(new RegExp(`(?<=${newline})`));
