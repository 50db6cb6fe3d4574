import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** The folders of src/main, top row first. A folder may import its own row and those below. */
const LAYERS = [
  ['desktop', 'cli'],
  ['http'],
  ['home'],
  ['conversation', 'retention', 'transfer', 'doctor'],
  ['agents'],
  ['workspace'],
  ['store'],
  ['disk'],
];
const TESTS = ['**/*.test.ts', '**/testing/**'];

const ban = (regex, message) => ({ regex, message });
const banFolders = (folders, message) => ban(`^(\\.\\./)+(${folders.join('|')})/`, message);
const noElectron = ban('^electron$', 'Only src/main/desktop and src/preload import Electron.');
const noNode = ban('^node:', 'This code also runs where there is no Node.');
const restrict = (folder, patterns) => ({
  files: [`${folder}/**`],
  ignores: TESTS,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

const mainLayers = LAYERS.flatMap((row, depth) =>
  row.map((folder) => {
    const above = depth === 0 ? row.filter((other) => other !== folder) : LAYERS.slice(0, depth).flat();
    return restrict(`src/main/${folder}`, [
      banFolders(
        [...above, 'renderer', 'preload'],
        'Imports point down the layers: see docs/architecture.md.',
      ),
      ...(folder === 'desktop' ? [] : [noElectron]),
    ]);
  }),
);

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
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      'no-restricted-syntax': [
        'error',
        { selector: 'Program > VariableDeclaration[kind="let"]', message: 'No module-level mutable state.' },
      ],
    },
  },
  { files: ['src/renderer/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  mainLayers,
  restrict('src/shared', [
    noElectron,
    noNode,
    banFolders(['main', 'renderer', 'preload'], 'Shared code stands alone.'),
  ]),
  restrict('src/renderer', [
    noElectron,
    noNode,
    banFolders(['main', 'preload'], 'Go through the IPC contract.'),
  ]),
  restrict('src/preload', [noNode, banFolders(['main', 'renderer'], 'The bridge knows only the contract.')]),
);
