import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../src/main/testing/sandbox.ts';
import { layoutPlugin } from './plugin.mjs';

describe("the project's own configuration", () => {
  const eslint = new ESLint({
    // These rules need no types, and the files here do not exist.
    overrideConfig: tseslint.configs.disableTypeChecked,
    ruleFilter: ({ ruleId }) => /^(layout\/(layers|one-spawner)|no-restricted-syntax|no-eval)$/.test(ruleId),
  });
  async function problems(file: string, code: string) {
    const [{ messages }] = await eslint.lintText(code, { filePath: `src/${file}` });
    return messages.map(({ message }) => message).join('\n');
  }

  test.each([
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
  ])('sees an upward import in: %s', async (code) => {
    expect(await problems('main/disk/x.ts', code)).toContain('store is above disk');
  });

  test.each([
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
  ])('refuses in %s: %s', async (file, code, message) => {
    expect(await problems(file, code)).toContain(message);
  });

  test.each(['main/conversation/x.ts', 'shared/x.ts', 'renderer/ui/x.tsx'])(
    'looks for cycles in %s',
    async (file) => {
      const { rules } = await eslint.calculateConfigForFile(`src/${file}`);
      expect(rules['layout/no-cycles']).toEqual([2]);
    },
  );

  test.each([
    ['main/desktop/x.ts', "import 'electron'; import '../http/a.ts'; import '../../shared/a.ts';"],
    ['main/retention/x.ts', "import '../conversation/a.ts'; export function f() { let a; }"],
    ['main/workspace/processes/x.ts', "import 'node:child_process'; import 'cross-spawn';"],
    ['main/disk/x.test.ts', "import '../testing/home.ts'; import 'node:child_process';"],
    ['preload/x.ts', "import 'electron';"],
    ['renderer/app/x.ts', "import '../features/a/a.ts'; import '../ui/a.ts';"],
    ['renderer/features/a/x.ts', "import '../b/index.ts'; import './a.ts'; import '../../bridge/a.ts';"],
  ])('allows in %s: %s', async (file, code) => {
    expect(await problems(file, code)).toBe('');
  });
});

describe('cycles', () => {
  async function cycles(files: Record<string, string>) {
    const root = mkdtempSync(join(tmpdir(), 'clew-lint-'));
    onTestFinished(() => rmSync(root, { recursive: true }));
    writeFiles(join(root, 'src'), files);
    const results = await new ESLint({
      cwd: root,
      overrideConfigFile: true,
      overrideConfig: [
        tseslint.configs.base,
        {
          files: ['**/*.ts'],
          plugins: { layout: layoutPlugin(root) },
          rules: { 'layout/no-cycles': 'error' },
        },
      ],
    }).lintFiles('src');
    return results.flatMap(({ messages }) => messages.map(({ message }) => message));
  }

  test('between files are found, also through types and dynamic imports', async () => {
    const found = await cycles({
      'a.ts': "import type { B } from './b.ts';",
      'b.ts': "import('./c');",
      'c/index.ts': "export * from '../a.ts';",
    });
    expect(found).toContain('Import cycle: src/a.ts → src/b.ts → src/c/index.ts → src/a.ts');
  });

  test('between sibling folders are found where no file is in one', async () => {
    const found = await cycles({
      'store/a/deep/one.ts': "import '../../b/two.ts';",
      'store/a/two.ts': '',
      'store/b/one.ts': "import '../a/two.ts';",
      'store/b/two.ts': '',
    });
    expect(found).toContain('Import cycle: src/store/a/ → src/store/b/ → src/store/a/');
  });

  test('a folder and its parent may use each other', async () => {
    const found = await cycles({
      'a/all.ts': "import './part/part.ts'; import './types.ts';",
      'a/part/part.ts': "import '../types.ts';",
      'a/types.ts': '',
    });
    expect(found).toEqual([]);
  });
});
