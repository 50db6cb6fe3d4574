import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  // One at a time: windows on one display take keyboard focus from each other.
  workers: 1,
  forbidOnly: true,
  reporter: 'list',
});
