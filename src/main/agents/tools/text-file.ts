// A file's text as the model is given it, and changes to that text as splices of the file's own bytes.
import { isUtf8 } from 'node:buffer';
import { diffArrays } from 'diff';
import { ClewError } from '../../../shared/errors.ts';
import { decodeText, encodingOf, isText, markedEncoding, REPLACEMENT } from '../../disk/text.ts';
import { encodeText } from './encode-text.ts';
import { applySplices, withLineFeeds, type Splice } from './replace-text.ts';
import { MOST_EDITS } from './unified-diff.ts';

/** With fewer bytes beyond ASCII, the detector too often takes one script's encoding for another's. */
const ENOUGH_EVIDENCE = 16;
const LONGEST_CHARACTER = 4;
const NOT_ASCII = /\P{ASCII}/gu;

/** The lines of a stretch of a file, each with the ending that it has there. The last has none. */
interface Line {
  text: string;
  ending: string;
}

export class TextFile {
  readonly encoding: string;
  /** With no byte order mark, and with LF for every line ending. */
  readonly text: string;
  readonly #bytes: Buffer;
  readonly #name: string;
  /** With the endings as they are. */
  readonly #raw: string;
  /** A lone CR ends a line only in a file with no LF. */
  readonly #endings: RegExp;

  constructor(bytes: Buffer, name: string) {
    if (!isText(bytes)) throw new ClewError('invalid', `${name} is not a text file.`);
    this.#bytes = bytes;
    this.#name = name;
    this.encoding = encodingOf(bytes);
    this.#raw = decodeText(bytes, this.encoding);
    this.#endings = this.#raw.includes('\n') ? /(\r?\n)/ : /(\r)/;
    this.text = this.#raw.includes('\n') ? withLineFeeds(this.#raw) : this.#raw.replaceAll('\r', '\n');
  }

  get isGuessed(): boolean {
    return !this.encoding.startsWith('utf');
  }

  /**
   * The bytes after the splices, which are in order. All outside them stay, and so does each line within
   * them that does not change. It fails rather than lose a character or mix encodings.
   */
  spliced(splices: Splice[]): Buffer {
    const pieces: Buffer[] = [];
    const bytes = this.#bytes;
    const isMarked = markedEncoding(bytes) !== undefined;
    const place = { character: 0, byte: isMarked ? this.#encode('\ufeff').length : 0 };
    const mayBeDamaged = !isUtf8(bytes);
    const byteAt = (character: number) => {
      const passed = this.#raw.slice(place.character, character);
      place.byte = mayBeDamaged ? this.#skip(passed, place.byte) : place.byte + Buffer.byteLength(passed);
      place.character = character;
      return place.byte;
    };
    const added = new Set<string>();
    let copied = 0;
    const changes = [...this.#changedLines(splices)];
    for (const { start, end, text } of changes) {
      if (text.includes(REPLACEMENT) && mayBeDamaged) throw this.#unreadableBytes();
      for (const [character] of text.matchAll(NOT_ASCII)) added.add(character);
      pieces.push(bytes.subarray(copied, byteAt(start)), this.#encode(text));
      copied = byteAt(end);
    }
    const result = Buffer.concat([...pieces, bytes.subarray(copied)]);
    // A damaged byte could join with the new ones beside it.
    if (mayBeDamaged && decodeText(result, this.encoding) !== applySplices(this.#raw, changes))
      throw this.#unreadableBytes();
    if (this.isGuessed) this.#checkGuess([...added], result);
    return result;
  }

  /** Turns ascending indexes in `text` into those in the text with its own endings. */
  #rawIndexes(): (index: number) => number {
    let returns = 0;
    let next = this.#raw.indexOf('\r\n');
    return (index) => {
      for (; next !== -1 && next < index + returns; returns++) next = this.#raw.indexOf('\r\n', next + 2);
      return index + returns;
    };
  }

  /** The same splices, in the raw text and cut down to the lines that differ. A new line ends like the one it replaces. */
  *#changedLines(splices: Splice[]): Generator<Splice> {
    const [rawIndexOf, endingNear] = [this.#rawIndexes(), this.#endingsNear()];
    for (const splice of splices) {
      let at = rawIndexOf(splice.start);
      const end = rawIndexOf(splice.end);
      const wanted = linesOf(splice.text.toWellFormed(), /(\r?\n)/);
      // With more lines than this, no line is matched up anyway.
      const old = linesOf(this.#raw.slice(at, end), this.#endings, wanted.length + MOST_EDITS);
      const near = endingNear(end);
      let next = 0;
      for (const run of runsOf(old, wanted)) {
        const replaced = old.slice(next, (next += run.removed));
        const start = at;
        for (const { text, ending } of replaced) at += text.length + ending.length;
        if (!run.lines) continue;
        const usual = replaced.findLast(({ ending }) => ending)?.ending ?? old[next]?.ending;
        const endingOf = (index: number) => replaced[index]?.ending || usual || near;
        const lines = run.lines.map(({ text, ending }, index) => text + (ending && endingOf(index)));
        yield { start, end: at, text: lines.join('') };
      }
    }
  }

  /** For ascending indexes: the ending of the line in which each lies, or else of the last line that has one. */
  #endingsNear(): (index: number) => string {
    const raw = this.#raw;
    const last = raw.lastIndexOf('\n');
    const plain = last === -1 && raw.includes('\r') ? '\r' : '\n';
    let feed = -1;
    return (index) => {
      if (feed < index) feed = index > last ? last : raw.indexOf('\n', index);
      return raw[feed - 1] === '\r' ? '\r\n' : plain;
    };
  }

  /** Where the bytes that were decoded to `text` end, if they begin at `from`. */
  #skip(text: string, from: number): number {
    const encoded = encodeText(text, this.encoding);
    if (encoded.equals(this.#bytes.subarray(from, from + encoded.length))) return from + encoded.length;
    // Somewhere in it is a character that does not encode back to its bytes, such as a damaged one.
    const middle = Math.floor(text.length / 2);
    const cut = (text.codePointAt(middle - 1) ?? 0) > 0xffff ? middle + 1 : middle;
    if (cut > 0 && cut < text.length)
      return this.#skip(text.slice(cut), this.#skip(text.slice(0, cut), from));
    for (let end = Math.min(from + LONGEST_CHARACTER, this.#bytes.length); end > from; end--)
      if (decodeText(this.#bytes.subarray(from, end), this.encoding) === text) return end;
    throw this.#unreadableBytes();
  }

  #encode(text: string): Buffer {
    const encoded = encodeText(text, this.encoding);
    if (!this.isGuessed || decodeText(encoded, this.encoding) === text) return encoded;
    throw this.#refusal(`is in ${this.encoding}, which cannot hold this text`);
  }

  /** If the guess were wrong, a character that is new to the file would be in another encoding than the rest. */
  #checkGuess(characters: string[], result: Buffer): void {
    const novel = characters.find((character) => !this.#raw.includes(character));
    if (novel === undefined) return;
    const evidence = this.#bytes.reduce((count, byte) => count + (byte >> 7), 0);
    const isLikely = this.encoding === 'windows-1252' || evidence >= ENOUGH_EVIDENCE;
    if (isLikely && decodeText(result) === decodeText(result, this.encoding)) return;
    throw this.#refusal(`may be in ${this.encoding}, but that is too unsure to add "${novel}" to it`);
  }

  #refusal(reason: string): ClewError {
    const remedy = 'Keep to ASCII, with an escape if need be, or ask the user to convert the file to UTF-8.';
    return new ClewError('invalid', `${this.#name} ${reason}. ${remedy}`);
  }

  #unreadableBytes(): ClewError {
    return new ClewError(
      'invalid',
      `${this.#name} has bytes that are not valid ${this.encoding}, shown as ${REPLACEMENT}. Edit around them.`,
    );
  }
}

/** Past `most` lines, all the rest is given as one. */
function linesOf(text: string, endings: RegExp, most = text.length): Line[] {
  const parts = text.split(endings, 2 * most + 1);
  const lines = Array.from({ length: (parts.length - 1) / 2 }, (_, index) => ({
    text: parts[2 * index] ?? '',
    ending: parts[2 * index + 1] ?? '',
  }));
  const length = lines.reduce((sum, line) => sum + line.text.length + line.ending.length, 0);
  return [...lines, { text: text.slice(length), ending: '' }];
}

/** How many of the old lines each run covers, and the lines that take their place unless they stay. */
function runsOf(old: Line[], wanted: Line[]): { removed: number; lines?: Line[] }[] {
  const comparator = (a: Line, b: Line) => a.text === b.text && !a.ending === !b.ending;
  const changes = diffArrays(old, wanted, { comparator, maxEditLength: MOST_EDITS });
  if (!changes) return [{ removed: old.length, lines: wanted }];
  const runs: { removed: number; lines?: Line[] }[] = [];
  for (const { added, removed, value } of changes) {
    const last = runs.at(-1);
    if (added && last?.lines?.length === 0) last.lines = value;
    else if (added) runs.push({ removed: 0, lines: value });
    else runs.push({ removed: value.length, lines: removed ? [] : undefined });
  }
  return runs;
}
