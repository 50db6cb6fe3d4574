import { defineConfig } from '@playwright/test';
import { ensureElectron } from './build/electron.mjs';
import { CAN_START_DISPLAYS } from './e2e/support/display.ts';

// An installed copy then runs on the checkout's Electron, and downloads none.
process.env.ELECTRON_OVERRIDE_DIST_PATH = (await ensureElectron()).folder;

export default defineConfig({
  testDir: 'e2e',
  // An installed copy gets the tests that show it to be whole. See build/check-install.mjs.
  grep: process.env.CLEW_TEST_APP ? /(launcher|sandbox)\.spec|an approved edit is made/ : undefined,
  // These only end a test that hangs. None may fail because the machine is slow.
  timeout: 300_000,
  expect: { timeout: 90_000 },
  workers: CAN_START_DISPLAYS ? 2 : 1,
  fullyParallel: true,
  forbidOnly: true,
  reporter: 'list',
});
