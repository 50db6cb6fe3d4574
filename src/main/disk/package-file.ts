// build/original-fs.ts names this file, as one that reads inside the packaged app's archive.
import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join } from 'node:path';

/** A file of one of Clew's dependencies that no bundle can hold, such as its WebAssembly. */
export function readPackageFile(name: string, path: string): Buffer {
  const manifest = findPackageJSON(name, import.meta.url);
  if (!manifest) throw new Error(`The package ${name} is missing. Install Clew again.`);
  return readFileSync(join(dirname(manifest), path));
}
