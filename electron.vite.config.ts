import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';
import { originalFs } from './build/original-fs.ts';

/** KaTeX has each font in three formats, and Chromium takes the first. */
const onlyWoff2: Plugin = {
  name: 'only-woff2',
  enforce: 'pre',
  transform: {
    filter: { id: /katex\.min\.css$/ },
    handler: (css) => css.replace(/,url\([^)]+\.(?:woff|ttf)\) format\("\w+"\)/g, ''),
  },
};

export default defineConfig({
  main: {
    plugins: [originalFs],
    build: {
      rolldownOptions: {
        input: {
          desktop: 'src/main/desktop/main.ts',
          worker: 'src/main/home/worker.ts',
          'markdown-worker': 'src/main/agents/tools/fetch/markdown-worker.ts',
          'reader-worker': 'src/main/store/media/readers/reader-worker.ts',
          cli: 'src/main/cli/main.ts',
        },
        output: {
          // An `import` of Node's modules loads all of their lazy parts, which costs each start 30 ms.
          format: 'cjs',
          strict: true,
          // Libraries' documentation would add megabytes.
          comments: { jsdoc: false },
          entryFileNames: '[name].cjs',
          // Beside the entries, so that every module finds the other built files at the same relative address.
          chunkFileNames: '[name]-[hash].cjs',
        },
        // unpdf looks there for optional fonts, and does without them.
        transform: { define: { 'import.meta.resolve': 'undefined' } },
      },
    },
  },
  preload: {
    // A sandboxed preload must be CommonJS.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: {
    plugins: [react(), onlyWoff2],
    worker: { format: 'es' },
    build: {
      minify: true,
      // The page's policy allows no `data:` address.
      assetsInlineLimit: 0,
      rolldownOptions: {
        treeshake: {
          // The page takes limits and types from files that also hold schemas. It must not load zod for those.
          manualPureFunctions: ['z'],
          // Otherwise a feature's index.ts would pull its dialogs into the first script.
          moduleSideEffects: [{ test: /renderer[\\/]features[\\/].*\.tsx?$/, sideEffects: false }],
        },
      },
    },
  },
});
