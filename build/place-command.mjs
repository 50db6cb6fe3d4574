// Writes bin/clew, which npm links the `clew` command to.
// A package must suit Windows too, so with --portable it is a script for Node. Where it is installed, a shell script
// takes its place. That becomes Electron itself, with no Node to start first and to keep running beside it.
import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { usualElectron } from './electron.mjs';

const PORTABLE = "#!/usr/bin/env node\nimport '../build/clew.mjs';\n";

// Other package managers may run a command with Node, whatever its first line says.
const isNpm = process.env.npm_config_user_agent?.startsWith('npm/');
const isDirect = isNpm && process.platform !== 'win32' && !process.argv.includes('--portable');
// Each file is renamed into place, so a failure leaves a command that works.
const staged = `bin/${process.pid}`;

mkdirSync('bin', { recursive: true });
if (isDirect) {
  symlinkSync(relative('bin', usualElectron().folder), staged);
  renameSync(staged, 'bin/electron');
}
writeFileSync(staged, isDirect ? readFileSync('build/package/clew') : PORTABLE, { mode: 0o755 });
renameSync(staged, 'bin/clew');
