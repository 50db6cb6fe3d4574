import { defineConfig } from 'vitest/config';
import { COMPILE_CACHE } from './src/main/testing/compile-cache.ts';

const CORE = 'src/main/**/*.test.ts';
const ENGINE = 'src/main/workspace/checkpoints/**/*.test.ts';
const PURE = 'src/shared/**/*.test.ts';

export default defineConfig(({ mode }) => ({
  test: {
    maxWorkers: '100%',
    // These only end a test that hangs. None may fail because the machine is slow.
    testTimeout: mode === 'stress' ? 600_000 : 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 90_000 } },
    // An HTML export holds this sheet. Vitest empties any other.
    css: { include: /katex/ },
    env: { NODE_COMPILE_CACHE: COMPILE_CACHE },
    restoreMocks: true,
    unstubEnvs: true,
    projects: [
      // Loading the core again for each file would cost more than most of its tests. Its modules hold no state.
      {
        extends: true,
        mode,
        test: { name: 'core', include: [CORE, PURE], exclude: [ENGINE], isolate: false },
      },
      // To start a program costs in step with the parent's memory, so these have workers without the rest of the core.
      { extends: true, mode, test: { name: 'checkpoints', include: [ENGINE], isolate: false } },
      { extends: true, mode, test: { name: 'window', include: ['src/renderer/**/*.test.ts'] } },
      { extends: true, mode, test: { name: 'build', include: ['build/**/*.test.ts'] } },
      {
        extends: true,
        mode,
        test: {
          name: 'stress',
          include: ['stress/**/*.test.ts'],
          globalSetup: 'stress/support/build-child.ts',
        },
      },
    ],
  },
}));
