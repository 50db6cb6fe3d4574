#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { handOverToElectronNode } from './hand-over.mjs';

const cli = fileURLToPath(new URL('../out/main/cli.cjs', import.meta.url));
const args = process.argv.slice(2);
// V8's usual young generation would be a third of a server's memory, and growing to it a tenth of a search's time.
// The launchers in build/package/ do the same.
const FLAGS = new Map([
  ['serve', ['--max-semi-space-size=4']],
  ['list', ['--min-semi-space-size=32']],
  ['search', ['--min-semi-space-size=32']],
]);
await handOverToElectronNode([...(FLAGS.get(args[0] ?? '') ?? []), cli, ...args]);
