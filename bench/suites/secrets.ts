// What masking costs: finding a project's secret files, and passing output through the masker.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FolderSecrets } from '../../src/main/workspace/secrets/folder-secrets.ts';
import { Masker } from '../../src/main/workspace/secrets/masker.ts';
import { KIB, MIB } from '../../src/shared/limits.ts';
import { Project } from '../checkpoints/project.ts';
import { type Context, count, race, type Row } from '../harness.ts';

const ROUNDS = 7;
const CHUNK = 64 * KIB;
const VALUE = 'a-long-Secret-value-1';

export default async function* secrets({ quick, folder }: Context): AsyncIterable<Row> {
  const files = quick ? 2000 : 50_000;
  const project = join(folder, 'project');
  await new Project(project, files).create();
  writeFileSync(join(project, 'package-0', '.env'), `API_KEY=${VALUE}\n`);
  const known = new FolderSecrets(project);
  await known.refresh();

  async function search(source: FolderSecrets): Promise<void> {
    await source.refresh();
    assert.equal(source.current()[0]?.value, VALUE);
  }
  yield race({
    name: `The first search for secret files, among ${count(files)}`,
    rounds: ROUNDS,
    clew: { run: () => search(new FolderSecrets(project)) },
  });
  yield race({
    name: `The search before each later command, among ${count(files)}`,
    rounds: ROUNDS,
    clew: { run: () => search(known) },
  });

  const outputs = {
    'ordinary output': 'Compiled 12 modules in 340 ms\n',
    'starts of tokens': '-sk--eyJhbGci ',
  };
  for (const [kind, line] of Object.entries(outputs)) {
    const text = line.repeat((10 * MIB) / line.length) + VALUE;
    function run(): void {
      const stream = new Masker(known).stream();
      let last = '';
      for (let at = 0; at < text.length; at += CHUNK) last = stream.write(text.slice(at, at + CHUNK));
      assert.ok((last + stream.end()).endsWith('[masked secret: API_KEY]'));
    }
    yield race({ name: `Masking 10 MiB of ${kind}`, rounds: ROUNDS, clew: { run } });
  }
}
