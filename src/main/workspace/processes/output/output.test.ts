import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Masker } from '../../secrets/masker.ts';
import { LiveOutput } from './live-output.ts';
import { OutputLog } from './output-log.ts';
import { joinStyled } from './styled-text.ts';

const SECRET = 'correct-horse-battery';
const newLog = () => new OutputLog(Masker.of([{ name: 'PASSWORD', value: SECRET }]));
const numbers = (count) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('');

async function shown(...chunks) {
  const log = newLog();
  const parts = [];
  for (const chunk of chunks) parts.push(await log.write(chunk));
  const { text, styles } = joinStyled([...parts, log.end()]);
  const bytes = Buffer.from(text);
  return { text, painted: styles.map(([from, to, style]) => `${bytes.subarray(from, to)}: ${style}`) };
}

describe('output is as a terminal leaves it', () => {
  test.each([
    ['progress', ['10%\r', '50%\r', '100%\n'], '100%\n'],
    ['a shorter line over a longer', ['loading\r\x1b[Kok\nabcd\rX'], 'ok\nXbcd'],
    ['CRLF, split between chunks', ['a\r', '\nb\r\n'], 'a\nb\n'],
    ['backspaces', ['|\b/\b-\bdone'], 'done'],
    ['lines that were first printed plainly', ['a 1%\nb 1%\n', '\x1b[2Aa ok\nb ok\n'], 'a ok\nb ok\n'],
    ['an escape, split between chunks', ['\x1b[', '3', '1mred\x1b', '[0m'], 'red'],
    ['codes with absurd counts', ['a\x1b[2000000000b\x1b[2000000000L\x1b[2000000000Sb'], 'ab'],
    ['a link and a title', ['\x1b]0;title\x07\x1b]8;;http://a\x1b\\here\x1b]8;;\x1b\\\n'], 'here\n'],
    ['tabs, blanks and empty lines', ['\x1b[1ma\tb  \n\n\tc\n\n'], 'a\tb  \n\n\tc\n\n'],
    [
      'a cleared screen, which loses nothing',
      ['one\n\x1b[2J\x1b[3J\x1b[Htwo\n\x1bcthree\n'],
      'one\ntwo\nthree\n',
    ],
    ['a cleared screen that had scrolled', [numbers(99), '\x1bcnew\n'], `${numbers(99)}new\n`],
    ['a full-screen program', ['a\n\x1b[?1049h', numbers(40), numbers(40), '\x1b[?1049lb\n'], 'a\nb\n'],
    [
      'plain text after colours',
      ['\x1b[32mok\x1b[0m ', numbers(500), '\x1b[Aend\n'],
      `ok ${numbers(499)}end\n`,
    ],
  ])('%s', async (_name, chunks, text) => {
    expect((await shown(...chunks)).text).toBe(text);
  });

  test('long lines stay whole, in any script', async () => {
    const line = 'é漢😀x\u0301 '.repeat(12_000);
    expect((await shown(line, '\n')).text).toBe(`${line}\n`);
    expect(await shown(`\x1b[31m${line}\x1b[0m\n`, line)).toMatchObject({ text: `${line}\n${line}` });
  });

  test('however it is cut into chunks', async () => {
    const piece = fc.constantFrom(
      'ab',
      ' ',
      '\n',
      '\r',
      '\r\n',
      '\t',
      '漢',
      '\x1b[31m',
      '\x1b[0m',
      '\x1b[K',
      '\x1b[A',
    );
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 12 }), fc.nat(), async (pieces, at) => {
      const text = pieces.join('');
      const cut = at % (text.length + 1);
      expect(await shown(text.slice(0, cut), text.slice(cut))).toEqual(await shown(text));
    });
    await fc.assert(property, { seed: 1, numRuns: 80 });
  });

  test('any colour becomes one that the themes have', async () => {
    const codes = ['91', '30;42', '38;5;39', '38;2;250;200;20', '38;5;244', '2', '7;35', '37;4'];
    expect((await shown(codes.map((code) => `\x1b[${code}m漢${code}\x1b[0m`).join(' '))).painted).toEqual([
      '漢91: red',
      '漢30;42: green filled',
      '漢38;5;39: cyan',
      '漢38;2;250;200;20: yellow',
      '漢38;5;244: grey',
      '漢2: grey',
      '漢7;35: magenta filled',
      '漢37;4: underline',
    ]);
  });
});

describe('a secret is masked', () => {
  test('with a colour inside it, and other lines keep theirs', async () => {
    const { text, painted } = await shown('correct-\x1b[31mhorse\x1b[0m-bat', 'tery\n\x1b[32mok\x1b[0m\n');
    expect([text, painted]).toEqual([expect.stringMatching(/^[^\n]*PASSWORD[^\n]*\nok\n$/), ['ok: green']]);
  });

  test('while only its start is on the screen, or only its end', async () => {
    const log = newLog();
    await log.write(`a ${SECRET.slice(0, 15)}`);
    expect(log.tail(1000).text).toBe('a ');
    await log.write(`\n-----BEGIN PRIVATE KEY-----\n${`${'Qk9EWQ'.repeat(10)}\n`.repeat(80)}`);
    expect(log.tail(10_000).text).not.toContain('Qk9EWQ');
  });
});

test('a log keeps only its end, and the lines keep their numbers', async () => {
  const log = newLog();
  await log.write(numbers(200_000));
  const { first, lines } = log.lines();
  expect(log.length).toBeLessThan(600_000);
  expect([lines[0], lines.at(-1)]).toEqual([String(first), '200000']);
});

test('live output gives a line once it is whole, and again only if it is redrawn', async () => {
  const log = newLog();
  const seen = { text: '', screen: '' };
  let drawFrame;
  const viewer = { onOutput: (delta) => (seen.text += delta), onScreen: ({ text }) => (seen.screen = text) };
  const live = new LiveOutput(log, viewer, {
    after: (_ms, callback) => ((drawFrame = callback), () => undefined),
  });
  const write = async (chunk) => {
    live.update((await log.write(chunk)).text);
    drawFrame();
  };
  await write('start\nwait\n10%');
  expect(seen).toEqual({ text: 'start\nwait\n', screen: 'start\nwait\n10%' });
  await write('\r\x1b[Adone\n100%');
  expect(seen).toEqual({ text: 'start\nwait\n', screen: 'start\ndone\n100%' });
  live.end(log.end().text);
  expect(seen.text).toBe('start\nwait\ndone\n100%');
});
