// What git ignores stays writable in the sandbox only if it can be installed or built again. That goes by its name.
import { isDisposable } from '../../checkpoints/snapshots/ignore-rules.ts';

const FOLDERS = new Set([
  ...[
    'vendor',
    'bower_components',
    'deps',
    'Pods',
    '.pnpm-store',
    'unplugged',
    '.nox',
    '.eggs',
    '.dart_tool',
  ],
  ...['build', '_build', '.build', 'dist', 'out', 'target', 'bin', 'obj', '_site', 'storybook-static'],
  ...['.nuxt', '.output', '.svelte-kit', '.astro', '.angular', '.docusaurus', '.vite', '.nx', '.expo'],
  ...['.stack-work', 'dist-newstyle', 'zig-out', 'CMakeFiles', '.kotlin', '.hypothesis'],
  ...['coverage', '.nyc_output', 'htmlcov', 'test-results', 'playwright-report'],
]);
const FOLDER_PATTERN = /^cmake-build-|\.egg-info$|^\..*cache$|^cache$/;

const FILE_PATTERN =
  /\.(o|a|so|lo|la|d|gc(da|no)|py[co]|class|beam|tsbuildinfo|(js|css|ts)\.map)$|^\.(.*cache|coverage|DS_Store|pnp\..*)$|^(package-lock\.json|install-state\.gz)$/;

export const isRebuildable = (name: string, isFolder: boolean): boolean =>
  isFolder ? isDisposable(name) || FOLDERS.has(name) || FOLDER_PATTERN.test(name) : FILE_PATTERN.test(name);
