import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeFiles } from '../../src/main/testing/sandbox.ts';

const ROOT = join(import.meta.dirname, '..', '..');
const CONFIGURATION = [
  '.oxlintrc.json',
  'build/lint',
  'tsconfig.json',
  'tsconfig.base.json',
  'tsconfig.node.json',
  'tsconfig.web.json',
];

const UPWARD = [
  "import { a } from '../store/a.ts';",
  "import type { A } from '../store/a.ts';",
  "import '../../main/disk/../store/a';",
  "export { a } from '../store/a.ts';",
  "export * from '../store/a.ts';",
  "type A = import('../store/a.ts').A;",
  "import a = require('../store/a.ts');",
  "const load = () => import('../store/a.ts');",
  'const load = () => import(`../store/a.ts`);',
  "require('../store/a.ts');",
];

const REFUSED = [
  ['main/disk/x.ts', "import('electron');", 'import Electron'],
  ['main/cli/x.ts', "import 'electron/main';", 'import Electron'],
  ['main/disk/x.ts', 'let a;', 'mutable state'],
  ['main/disk/x.ts', 'export let a;', 'mutable state'],
  ['main/disk/x.ts', 'export var a;', 'mutable state'],
  ['main/disk/x.ts', "import('elec' + 'tron');", 'computed'],
  ['main/disk/x.ts', "import { createRequire as a } from 'node:module';", 'Load modules with'],
  ['main/disk/x.ts', "process.getBuiltinModule('node:child_process');", 'Load modules with'],
  ['main/disk/x.ts', 'eval(code);', 'eval'],
  ['main/disk/x.ts', "import '../../../node_modules/electron/index.js';", 'by its name'],
  ['main/disk/x.ts', "import '../testing/home.ts';", 'no test code'],
  ['main/disk/x.ts', "import '../elsewhere/a.ts';", 'in no layer'],
  ['main/http/x.ts', "import '../cli/a.ts';", 'cli is above http'],
  ['main/cli/x.ts', "import '../desktop/a.ts';", 'do not import each other'],
  ['main/desktop/x.ts', "import '../../renderer/a.ts';", 'does not import src/renderer'],
  ['shared/x.ts', "import '../main/disk/a.ts';", 'does not import src/main'],
  ['shared/x.ts', "import 'fs';", 'no Node'],
  ['preload/x.ts', "import 'node:fs';", 'no Node'],
  ['main/agents/x.ts', "import 'node:child_process';", 'Start programs through'],
  ['main/cli/x.ts', "import('child_process');", 'Start programs through'],
  ['main/workspace/git/x.ts', "import 'cross-spawn';", 'Start programs through'],
  ['renderer/features/a/x.ts', "import '../b/b.ts';", 'through its index'],
  ['renderer/features/a/x.ts', "import '../../app/a.ts';", 'Only app/'],
  ['renderer/ui/x.ts', "import '../features/a/index.ts';", 'ui knows no feature'],
  ['renderer/bridge/x.ts', "import '../features/a/index.ts';", 'bridge knows no feature'],
  ['renderer/app/x.ts', "import 'electron';", 'import Electron'],
  ['main/disk/x.ts', 'Promise.resolve();', 'no-floating-promises'],
  ['main/disk/x.ts', "export const a: string = JSON.parse('1');", 'no-unsafe-assignment'],
  ['shared/x.ts', 'export const f = (a: string[]) => a ?? [];', 'no-unnecessary-condition'],
  [
    'renderer/ui/x.ts',
    "import { useId } from 'react'; export const useA = (a: boolean) => a && useId();",
    'rules-of-hooks',
  ],
];

const ALLOWED = [
  ['main/desktop/x.ts', "import 'electron'; import '../http/a.ts'; import '../../shared/a.ts';"],
  ['main/retention/x.ts', "import '../conversation/a.ts'; export function f() { let a; }"],
  ['main/workspace/processes/x.ts', "import 'node:child_process'; import 'cross-spawn';"],
  ['main/disk/x.test.ts', "import '../testing/home.ts'; import 'node:child_process';"],
  ['preload/x.ts', "import 'electron';"],
  ['renderer/app/x.ts', "import '../features/a/a.ts'; import '../ui/a.ts';"],
  ['renderer/features/a/x.ts', "import '../b/index.ts'; import './a.ts'; import '../../bridge/a.ts';"],
];

const WITH_CYCLES = {
  'shared/a.ts': "import type { B } from './b.ts';",
  'shared/b.ts': "import('./c');",
  'shared/c/index.ts': "export * from '../a.ts';",
  'main/store/a/deep/one.ts': "import '../../b/two.ts';",
  'main/store/a/two.ts': '',
  'main/store/b/one.ts': "import '../a/two.ts';",
  'main/store/b/two.ts': '',
  'renderer/ui/One.tsx': "import './Two.tsx';",
  'renderer/ui/Two.tsx': "import './One.tsx';",
  'main/home/all.ts': "import './part/part.ts'; import './types.ts';",
  'main/home/part/part.ts': "import '../types.ts';",
  'main/home/types.ts': '',
};

/** The linter runs once, on a file for each sample. */
const samples = [...UPWARD.map((code) => ['main/disk/x.ts', code]), ...REFUSED, ...ALLOWED];
const fileOf = (file: string, code: string) =>
  file.replace('/x.', `/x${samples.findIndex((sample) => sample[0] === file && sample[1] === code)}.`);

let diagnostics: { filename: string; code: string; message: string }[];

beforeAll(() => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'clew-lint-')));
  for (const path of CONFIGURATION) cpSync(join(ROOT, path), join(root, path), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'), 'junction');
  const files = Object.fromEntries(samples.map(([file, code]) => [fileOf(file, code), code]));
  writeFiles(join(root, 'src'), { ...files, ...WITH_CYCLES });
  const { stdout } = spawnSync('node', ['node_modules/oxlint/bin/oxlint', '--format=json', 'src'], {
    cwd: root,
    encoding: 'utf8',
  });
  ({ diagnostics } = JSON.parse(stdout));
  return () => rmSync(root, { recursive: true });
}, 60_000);

const problemsIn = (file: string) =>
  diagnostics
    .filter(({ filename }) => filename === `src/${file}`)
    .map(({ code, message }) => `${code}: ${message}`)
    .join('\n');

test.each(UPWARD)('sees an upward import in: %s', (code) => {
  expect(problemsIn(fileOf('main/disk/x.ts', code))).toContain('store is above disk');
});

test.each(REFUSED)('refuses in %s: %s', (file, code, message) => {
  expect(problemsIn(fileOf(file, code))).toContain(message);
});

test.each(ALLOWED)('allows in %s: %s', (file, code) => {
  // Together the samples make cycles.
  expect(problemsIn(fileOf(file, code))).not.toMatch(/layout\((?!no-cycles)/);
});

describe('cycles', () => {
  test('between files are found, also through types and dynamic imports', () => {
    expect(problemsIn('shared/a.ts')).toContain(
      'layout(no-cycles): Import cycle: src/shared/a.ts → src/shared/b.ts → src/shared/c/index.ts → src/shared/a.ts',
    );
    expect(problemsIn('renderer/ui/One.tsx')).toContain('Import cycle');
  });

  test('between sibling folders are found where no file is in one', () => {
    expect(problemsIn('main/store/a/deep/one.ts')).toContain(
      'Import cycle: src/main/store/a/ → src/main/store/b/ → src/main/store/a/',
    );
  });

  test('a folder and its parent may use each other', () => {
    expect(['main/home/all.ts', 'main/home/part/part.ts'].map(problemsIn)).toEqual(['', '']);
  });
});
