import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: {
      rolldownOptions: {
        input: {
          desktop: 'src/main/desktop/main.ts',
          worker: 'src/main/desktop/worker.ts',
          cli: 'src/main/cli/main.ts',
        },
      },
    },
  },
  preload: {
    // A sandboxed preload must be CommonJS.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: { plugins: [react()], worker: { format: 'es' }, build: { minify: true } },
});
