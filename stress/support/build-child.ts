// Global set-up: bundles child.ts once, since loading it from source would cost more than all that it does.
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import type { TestProject } from 'vitest/node';
import manifest from '../../package.json' with { type: 'json' };

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export default async function buildChild(project: TestProject) {
  // Below node_modules, from where it finds the native packages.
  const cache = join(ROOT, 'node_modules', '.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'stress-'));
  chmodSync(folder, 0o755);
  await build({
    configFile: false,
    root: ROOT,
    logLevel: 'error',
    ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
    build: { ssr: 'stress/support/child.ts', outDir: folder, target: 'esnext' },
  });
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  // Node saves its compile cache on exit, which a killed process never reaches.
  const entry = `import m from 'node:module'; m.enableCompileCache(${JSON.stringify(join(folder, 'compiled'))}); process.once('message', () => m.flushCompileCache()); await import('./child.js');`;
  writeFileSync(join(folder, 'main.js'), entry);
  project.provide('childScript', join(folder, 'main.js'));
  return () => rmSync(folder, { recursive: true });
}
