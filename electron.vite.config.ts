import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: {
      rolldownOptions: {
        input: {
          desktop: 'src/main/desktop/main.ts',
          worker: 'src/main/home/worker.ts',
          cli: 'src/main/cli/main.ts',
        },
        // Beside the entries, so that every module finds the other built files at the same relative address.
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    // A sandboxed preload must be CommonJS.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: { plugins: [react()], worker: { format: 'es' }, build: { minify: true } },
});
