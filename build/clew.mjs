#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { handOverToElectronNode } from './hand-over.mjs';

const cli = fileURLToPath(new URL('../out/main/cli.cjs', import.meta.url));
const args = process.argv.slice(2);
// V8's usual young generation would be a third of a server's memory. The launchers in build/package/ do the same.
const flags = args[0] === 'serve' ? ['--max-semi-space-size=4'] : [];
await handOverToElectronNode([...flags, cli, ...args]);
