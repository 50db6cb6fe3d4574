// File systems for a test to own. Mounting one takes root, on Linux.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../src/shared/errors.ts';

const IMAGE_BYTES = 16 * 2 ** 20;
/** Left to itself, ext4 would save a renamed file and commit every five seconds, which could hide a missing sync. */
const ONLY_WHEN_SYNCED = 'loop,noauto_da_alloc,commit=600';

const run = (program: string, ...args: string[]) => void execFileSync(program, args, { stdio: 'pipe' });

/** A loop device is freed with its mount. */
const detach = (path: string) => void spawnSync('umount', ['--lazy', path]);

export function mountTmpfs(path: string): Disposable {
  mkdirSync(path, { recursive: true });
  run('mount', '-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', path);
  return { [Symbol.dispose]: () => detach(path) };
}

/** An ext4 image beside `path`, mounted there. It holds only what the kernel has written to the device. */
export function mountImage(path: string) {
  const [image, copy] = [`${path}.img`, `${path}.cut.img`];
  mkdirSync(path, { recursive: true });
  writeFileSync(image, '');
  truncateSync(image, IMAGE_BYTES);
  run('mkfs.ext4', '-q', '-b', '4096', image);
  run('mount', '-o', ONLY_WHEN_SYNCED, image, path);
  rmSync(join(path, 'lost+found'), { recursive: true });
  return {
    sync: () => run('sync', '--file-system', path),
    cutPower: () => copyFileSync(image, copy),
    /** Puts in its place the disk as it was at the cut. */
    reboot() {
      run('umount', path);
      run('mount', '-o', ONLY_WHEN_SYNCED, copy, path);
    },
    [Symbol.dispose]: () => detach(path),
  };
}

/** Undefined if it can. */
export function whyCannot(mount: (path: string) => Disposable): string | undefined {
  const folder = mkdtempSync(join(tmpdir(), 'clew-mount-'));
  try {
    mount(join(folder, 'disk'))[Symbol.dispose]();
    return undefined;
  } catch (error) {
    return `Cannot mount a disk here. ${messageOf(error)}`;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
