// Which part of src/ may import which. docs/architecture.md draws the same picture.
import { isBuiltin } from 'node:module';
import { isTest } from './imports.mjs';

/** The folders of src/main, top row first. A folder may import its own row and those below. */
const ROWS = [
  ['desktop', 'cli'],
  ['http'],
  ['home'],
  ['conversation', 'retention', 'transfer', 'doctor'],
  ['agents'],
  ['workspace'],
  ['store'],
  ['disk'],
];

const ELECTRON = /^electron(\/|$)/;
const MAY_USE_ELECTRON = /^src\/(main\/desktop|preload)\//;
const SPAWNERS = /^((node:)?child_process|cross-spawn)(\/|$)/;

const rowOf = (/** @type {string | undefined} */ folder) =>
  ROWS.findIndex((row) => row.includes(folder ?? ''));

/** @typedef {(from: string, target: string) => string | undefined} Check Says what is wrong, if anything. */

/** @type {Check} */
function checkPackage(from, target) {
  if (ELECTRON.test(target) && !MAY_USE_ELECTRON.test(from))
    return 'Only src/main/desktop and src/preload import Electron.';
  if (isBuiltin(target) && !from.startsWith('src/main/'))
    return 'This code also runs where there is no Node.';
  if (/^(\/|file:|(.*\/)?node_modules\/)/.test(target))
    return 'Import a package by its name, and a file by its relative path.';
  return undefined;
}

/** @type {Check} */
function checkMain(from, target) {
  const [own, other] = [from.split('/')[2], target.split('/')[2]];
  if (own === other) return undefined;
  const unplaced = [own, other].find((folder) => rowOf(folder) === -1);
  if (unplaced) return `src/main/${unplaced} is in no layer: see build/lint/layers.mjs.`;
  if (rowOf(other) < rowOf(own)) return `Imports point down the layers, and ${other} is above ${own}.`;
  if (rowOf(other) === 0) return 'The desktop app and the command line do not import each other.';
  return undefined;
}

/** @type {Check} */
function checkRenderer(from, target) {
  const [, , own, ownFeature] = from.split('/');
  const [, , other, feature, ...inFeature] = target.split('/');
  const isShell = own === 'app' || own === 'main.tsx';
  if (!isShell && !['features', 'ui', 'bridge'].includes(other ?? ''))
    return 'Only app/ puts features together, and nothing below it imports it.';
  if (isShell || other !== 'features') return undefined;
  if (own !== 'features') return `${own} knows no feature.`;
  if (feature !== ownFeature && inFeature.join('/') !== 'index.ts')
    return `Use another feature through its index: features/${feature}/index.ts.`;
  return undefined;
}

/** @type {Check} */
export function checkImport(from, target) {
  if (!target.startsWith('src/')) return checkPackage(from, target);
  if (isTest(target)) return 'The product imports no test code.';
  const [own, other] = [from.split('/')[1], target.split('/')[1]];
  if (other === 'shared') return undefined;
  if (own !== other) return `src/${own} does not import src/${other}. What both need is in src/shared.`;
  if (own === 'main') return checkMain(from, target);
  return own === 'renderer' ? checkRenderer(from, target) : undefined;
}

/** @type {Check} */
export const checkSpawner = (from, target) =>
  SPAWNERS.test(target) && !from.startsWith('src/main/workspace/processes/')
    ? 'Start programs through src/main/workspace/processes.'
    : undefined;
