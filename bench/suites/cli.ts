// `clew` as a process, beside an empty script started the same way.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { count, type Context, race, type Row } from '../harness.ts';
import { writeClewThread, writeClewThreads } from '../histories/write-clew.ts';

const BUILD = join(import.meta.dirname, '../../build');

export default async function* cli({ quick, folder }: Context): AsyncIterable<Row> {
  const empty = join(folder, 'empty.mjs');
  writeFileSync(empty, '');
  for (const threads of quick ? [100] : [100, 10_000]) {
    const home = join(folder, String(threads));
    writeClewThreads(home, threads - 1, { messages: 20, bytes: 1000 });
    writeClewThread(home, 'long', { messages: threads * 10, bytes: 1000, seed: threads });
    const env = { ...process.env, CLEW_HOME: home, ELECTRON_RUN_AS_NODE: undefined };
    const launch = (launcher: string, args: string[]) =>
      execFileSync('node', [join(BUILD, launcher), ...args], { env, encoding: 'utf8', stdio: 'pipe' });

    for (const [args, items, of] of [
      [['list', '--limit', '50'], 50, `${count(threads)} threads`],
      [['show', 'long', '--last', '50'], 50, `${count(threads * 10)} messages`],
      [['search', '42-2:'], undefined, `${count(threads)} threads`],
    ] as const) {
      const run = () => launch('clew.mjs', [...args, '--json']);
      // The first run builds the cache.
      run();
      yield await race({
        name: `\`clew ${args[0]}\`, ${of}`,
        rounds: 21,
        target: { within: 2 },
        clew: {
          run,
          check: (json) =>
            items ? assert.equal(JSON.parse(json).items.length, items) : assert.match(json, /"t42"/),
        },
        peers: [{ name: 'empty script', run: () => void launch('electron-node.mjs', [empty]) }],
      });
    }
  }
}
