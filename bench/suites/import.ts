import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createWriteStream, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { type Context, race, type Row } from '../harness.ts';
import { writeChatgptExport, writeClaudeHistory } from '../import/histories.ts';
import { clewCommand } from '../launchers.ts';

const MB = 1_000_000;
const SMALL = 100 * MB;
/** The size for which the targets are set. */
const LARGE = 2000 * MB;
const BYTES_PER_MS = (50 * MB) / 1000;
const PEAK_BYTES = 500 * MB;
const TELL_PEAK = join(import.meta.dirname, '../import/tell-peak.cjs');

export default async function* imports({ quick, folder }: Context): AsyncIterable<Row> {
  const home = join(folder, 'home');
  const remove = (path: string) => rmSync(path, { recursive: true, force: true });

  async function measure(
    name: string,
    path: string,
    size: number,
    expected: { imported?: number; unchanged?: number },
  ) {
    const [program, ...args] = clewCommand('import', path, '--json');
    const env = { ...process.env, CLEW_HOME: home, NODE_OPTIONS: `--require ${JSON.stringify(TELL_PEAK)}` };
    let peak = 0;
    const row = await race({
      name,
      rounds: size === LARGE ? 1 : 3,
      target: size === LARGE ? { underMs: size / BYTES_PER_MS } : undefined,
      clew: {
        prepare: () => expected.imported && remove(home),
        run: () => spawnSync(program, args, { env, encoding: 'utf8' }),
        check({ stdout, stderr }) {
          const { imported, unchanged, failed } = JSON.parse(stdout);
          assert.deepEqual(
            { imported, unchanged, failed },
            { imported: 0, unchanged: 0, failed: [], ...expected },
          );
          const peaks = stderr.matchAll(/^peak (\d+)$/gm).map(([, bytes]) => Number(bytes));
          peak = Math.max(
            peak,
            peaks.reduce((sum, bytes) => sum + bytes),
          );
        },
      },
    });
    assert.ok(peak < PEAK_BYTES, `${name} took ${peak} bytes of memory`);
    const speed = Math.round(size / 1000 / row.clew.median_ms);
    return {
      ...row,
      name: `${name}, ${(size / MB).toLocaleString('en')} MB (${speed} MB/s, peak ${Math.round(peak / MB)} MB)`,
    };
  }

  for (const size of quick ? [SMALL] : [SMALL, LARGE]) {
    const [json, zipped, sessions] = [
      join(folder, 'conversations.json'),
      join(folder, 'export.zip'),
      join(folder, 'sessions'),
    ];
    const chats = writeChatgptExport(json, size);
    yield await measure('ChatGPT export', json, size, { imported: chats });
    yield await measure('The same again', json, size, { unchanged: chats });

    const zip = new ZipFile();
    zip.addFile(json, 'conversations.json', { compressionLevel: 1 });
    zip.end();
    await pipeline(zip.outputStream, createWriteStream(zipped));
    remove(json);
    yield await measure('ChatGPT export in a zip', zipped, size, { imported: chats });
    remove(zipped);

    yield await measure('Claude Code history', sessions, size, {
      imported: writeClaudeHistory(sessions, size),
    });
    remove(sessions);
  }
}
