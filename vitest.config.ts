import { defineConfig } from 'vitest/config';

const CORE = 'src/main/**/*.test.ts';

export default defineConfig(({ mode }) => ({
  test: {
    maxWorkers: '100%',
    testTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // An HTML export holds this sheet. Vitest empties any other.
    css: { include: /katex/ },
    restoreMocks: true,
    unstubEnvs: true,
    projects: [
      // Loading the core again for each file would cost more than most of its tests. Its modules hold no state.
      { extends: true, mode, test: { name: 'core', include: [CORE], isolate: false } },
      {
        extends: true,
        mode,
        test: { name: 'isolated', include: ['{src,build,stress}/**/*.test.ts'], exclude: [CORE] },
      },
    ],
  },
}));
