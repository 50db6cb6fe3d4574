// Valid input, made slightly wrong: that gets further into a parser than noise does.
import type { Random } from './scale.ts';

const ODD_VALUES = [
  ...[
    null,
    true,
    0,
    -1,
    1.5,
    2 ** 53 - 1,
    1e308,
    '',
    ' ',
    '\0',
    '\ud800',
    '__proto__',
    '../x',
    'x'.repeat(9000),
  ],
  ...[
    '0000-01-01T00:00:00Z',
    '+275760-09-13T00:00:00.000Z',
    [],
    [null],
    [[]],
    [[9, 1]],
    {},
    { type: 'text' },
  ],
];

function* placesIn(value: unknown): Generator<[holder: object, key: string]> {
  if (typeof value !== 'object' || value === null) return;
  for (const key of Object.keys(value)) {
    yield [value, key];
    yield* placesIn(value[key]);
  }
}

/** Drops a few of the values at any depth, or replaces them with odd ones or with each other. */
export function mutateValue<T>(original: T, random: Random): T {
  const copy = structuredClone(original);
  for (let changes = 1 + random.below(3); changes > 0; changes--) {
    const places = [...placesIn(copy)];
    if (places.length === 0) break;
    const [[holder, key], [other, otherKey]] = [random.pick(places), random.pick(places)];
    const choice = random.below(4);
    if (choice === 0) delete holder[key];
    else holder[key] = structuredClone(choice === 1 ? other[otherKey] : random.pick(ODD_VALUES));
  }
  return copy;
}

/** Overwrites, removes or repeats one stretch. */
export function mutateBytes(bytes: Buffer, random: Random): Buffer {
  const start = random.below(bytes.length);
  const end = start + random.pick([1, 8, 300]);
  const stretch = bytes.subarray(start, end);
  const middle = random.pick([
    [],
    [stretch, stretch],
    [stretch.map(() => random.below(256))],
    [Buffer.alloc(stretch.length)],
  ]);
  return Buffer.concat([bytes.subarray(0, start), ...middle, bytes.subarray(end)]);
}
