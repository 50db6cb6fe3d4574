import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  // An installed copy gets the tests that show it to be whole. See build/check-install.mjs.
  grep: process.env.CLEW_TEST_APP ? /launcher\.spec|an approved edit is made/ : undefined,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  // One at a time: windows on one display take keyboard focus from each other.
  workers: 1,
  forbidOnly: true,
  reporter: 'list',
});
