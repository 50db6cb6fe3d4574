// `npm run bench`: installs the Node that pi needs, and runs with a display and no network but loopback.
import { join } from 'node:path';
import { ensureElectron } from '../build/electron.mjs';
import { checkIsolation, handOverInIsolation } from '../build/loopback-only.mjs';
import { installOnce } from '../real/installers.mjs';

checkIsolation();
await installOnce('node');
await ensureElectron();
const withDisplay = [process.execPath, join(import.meta.dirname, '../build/with-electron.mjs')];
const onElectron = [
  join(import.meta.dirname, '../build/electron-node.mjs'),
  join(import.meta.dirname, 'run.ts'),
];
handOverInIsolation([...withDisplay, ...onElectron, ...process.argv.slice(2)], {});
