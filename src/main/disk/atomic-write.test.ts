// Only Windows refuses to rename an open file, so here the platform and its refusals are stood in for.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { renameWithRetries, renameWithRetriesSync } from './atomic-write.ts';

function fileInUse(platform: NodeJS.Platform, refusals: number) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'clew-test-'));
  const [from, to] = ['new', 'old'].map(
    (name) => (fs.writeFileSync(join(folder, name), name), join(folder, name)),
  );
  const { renameSync } = fs;
  const refusing = (...paths: [string, string]) => {
    if (refusals-- > 0) throw Object.assign(new Error('In use'), { code: 'EPERM' });
    renameSync(...paths);
  };
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.spyOn(fs, 'renameSync').mockImplementation(refusing);
  vi.spyOn(fs.promises, 'rename').mockImplementation(async (...paths) => refusing(...paths));
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
    fs.rmSync(folder, { recursive: true });
  });
  return { from, to };
}

describe.for([renameWithRetries, renameWithRetriesSync])('%o', (rename) => {
  test.for([
    { platform: 'win32', refusals: 3, left: 'new' },
    { platform: 'win32', refusals: Infinity, left: 'old' },
    { platform: 'linux', refusals: 1, left: 'old' },
  ] as const)(
    '$refusals refusals on $platform leave the $left file',
    async ({ platform, refusals, left }) => {
      const { from, to } = fileInUse(platform, refusals);
      const [{ status }] = await Promise.allSettled([(async () => rename(from, to))()]);
      expect([status, fs.readFileSync(to, 'utf8')]).toEqual([
        left === 'new' ? 'fulfilled' : 'rejected',
        left,
      ]);
    },
  );
});
