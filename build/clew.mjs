#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { handOverToElectronNode } from './hand-over.mjs';

const cli = fileURLToPath(new URL('../out/main/cli.js', import.meta.url));
await handOverToElectronNode([cli, ...process.argv.slice(2)]);
