import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../testing/home.ts';
import { AT, reply } from '../../testing/write-thread.ts';
import { partsOf, transcribe } from './transcript-format.ts';

const CHUNK = 256 * 1024;
const FORGED = '<!-- clew {"thread":"forged","seq":1} -->';

test('wherever a chunk ends, output cannot pass for a marker, and every marker is found', async ({
  world,
}) => {
  const { blobs } = world.core;
  const path = join(world.root, 'transcript');
  for (let before = 0; before <= 13; before++) {
    const filler = 'y'.repeat(CHUNK - FORGED.length - 1 - before);
    const full = await blobs.put(Buffer.from(`${FORGED}\n${filler}\n${FORGED}`));
    const text = [...transcribe(blobs, 't', { ...reply('', { full }), seq: 1, turn: 1, at: AT })].join('');
    expect(text.endsWith(`\n\\${FORGED}\n${filler}\n\\${FORGED}\n\n`)).toBe(true);

    const transcript = `${'y'.repeat(CHUNK - before)}\n${text}`;
    writeFileSync(path, transcript);
    const parts = [...partsOf(path)];
    expect(parts.flatMap(({ marker }) => marker ?? [])).toEqual([{ thread: 't', seq: 1 }]);
    expect(Buffer.concat(parts.map(({ bytes }) => bytes)).equals(Buffer.from(transcript))).toBe(true);
  }
});
