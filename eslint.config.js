import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { layoutPlugin } from './build/lint/plugin.mjs';

const TESTS = ['**/*.test.ts', '**/testing/**'];

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { ignores: ['src/renderer/**'], languageOptions: { globals: globals.node } },
  { files: ['bench/window/page/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: ['tsconfig.node.json', 'tsconfig.web.json'] } },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, ignoreUsingDeclarations: true },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ['src/renderer/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['src/**'],
    ignores: TESTS,
    plugins: { layout: layoutPlugin(import.meta.dirname) },
    rules: {
      'layout/layers': 'error',
      'layout/no-cycles': 'error',
      'layout/one-spawner': 'error',
      'no-eval': 'error',
      'no-restricted-globals': ['error', 'require'],
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(Program, ExportNamedDeclaration) > VariableDeclaration[kind=/^(let|var)$/]',
          message: 'No module-level mutable state.',
        },
        {
          selector: 'Identifier[name=/^(createRequire|getBuiltinModule)$/]',
          message: 'Load modules with `import`, which the layout rules can follow.',
        },
      ],
    },
  },
);
