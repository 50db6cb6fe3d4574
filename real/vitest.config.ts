import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['real/*.test.ts'],
    // Each program is heavy, and slow to start.
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
