import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../testing/home.ts';
import { writeZip } from '../testing/histories.ts';
import { CHUNK_BYTES, readAll } from './source-file.ts';
import { openZip } from './zip.ts';

const CENTRAL_ENTRY = 'PK\x01\x02';
const [CHECKSUM_AT, SIZE_AT] = [16, 24];

for (const size of [1000, 3 * CHUNK_BYTES]) {
  test(`an entry of ${size} bytes is read whole, or refused if the zip says otherwise of it`, async ({
    world,
  }) => {
    const content = randomBytes(size);
    const path = await writeZip(join(world.root, 'a.zip'), { 'a.json': content });
    const intact = readFileSync(path);
    async function readWith(field?: number) {
      const bytes = Buffer.from(intact);
      if (field) bytes.writeUInt32LE(500, bytes.lastIndexOf(CENTRAL_ENTRY) + field);
      writeFileSync(path, bytes);
      using zip = await openZip(path, 'a.zip');
      return await readAll(zip.files[0]);
    }
    expect((await readWith()).equals(content)).toBe(true);
    await expect(readWith(CHECKSUM_AT)).rejects.toThrow('does not match its checksum');
    await expect(readWith(SIZE_AT)).rejects.toThrow(/too many bytes|larger than the zip says/);
  });
}

test('a small entry that is damaged gives none of its content', async ({ world }) => {
  const path = join(world.root, 'a.zip');
  await writeZip(path, { 'a.json': 'kiln '.repeat(40_000) }, { compress: false });
  writeFileSync(path, readFileSync(path, 'latin1').replace('kiln', 'kilt'), 'latin1');
  using zip = await openZip(path, 'a.zip');
  await expect(zip.files[0].read()[Symbol.asyncIterator]().next()).rejects.toThrow('checksum');
});
