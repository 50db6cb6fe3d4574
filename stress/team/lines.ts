// Everyone adds lines that are nowhere else, to the same few files, so that each line tells whose it is.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Random } from '../support/scale.ts';

export const SHARED_FILES = ['a.txt', 'b.txt', 'src/c.txt'];
const ANCHORS = Array.from({ length: 24 }, (_, number) => `anchor ${number}.`);

export const STARTING_FILES = Object.fromEntries(
  SHARED_FILES.map((file) => [
    file,
    ANCHORS.map((anchor) => `${anchor}\nafter ${anchor.slice(7)}\n`).join(''),
  ]),
);

/** A line of every shared file, below which to add one. */
export const anyAnchor = (random: Random) => random.pick(ANCHORS);

/** Only `.txt` files count, since a program that is killed may leave a half-written copy of one. */
export const textsIn = (folder: string): Record<string, string> =>
  Object.fromEntries(
    ['', 'src']
      .flatMap((below) => readdirSync(join(folder, below)).map((name) => join(below, name)))
      .filter((file) => file.endsWith('.txt'))
      .map((file) => [file, readFileSync(join(folder, file), 'utf8')]),
  );

/** Each line that this author has in the folder, with its file. */
export const linesBy = (author: string, folder: string): Map<string, string> =>
  new Map(
    Object.entries(textsIn(folder)).flatMap(([file, text]) =>
      text.split('\n').flatMap((line) => (line.startsWith(`${author} line `) ? [[line, file]] : [])),
    ),
  );
