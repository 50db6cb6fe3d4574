// The least that an Electron and React window can be.
import { join } from 'node:path';
import { build } from 'vite';
import { writeFiles } from '../../src/main/testing/sandbox.ts';

const MAIN = `
const { app, BrowserWindow } = require('electron');
app.setPath('userData', __dirname + '/data');
app.whenReady().then(() => new BrowserWindow({ width: 1200, height: 800 }).loadFile('page/index.html'));
`;

export async function buildBlankApp(folder: string): Promise<string> {
  const root = join(import.meta.dirname, 'page');
  await build({
    root,
    base: './',
    configFile: false,
    logLevel: 'silent',
    build: { outDir: join(folder, 'page') },
  });
  writeFiles(folder, { 'package.json': '{"name": "blank", "main": "main.cjs"}', 'main.cjs': MAIN });
  return folder;
}
