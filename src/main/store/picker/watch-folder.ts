import { basename } from 'node:path';
import { watch } from 'chokidar';
import { idOf } from '../threads/files.ts';

/** Reports the threads whose logs change, whoever changes them. Once it is watching, resolves to a function that stops it. */
export async function watchFolder(
  folder: string,
  changed: (id: string) => void,
): Promise<() => Promise<void>> {
  // Left to itself chokidar stats every file on each change, which costs 120 ms at 10,000 threads.
  const watcher = watch(folder, {
    depth: 0,
    ignoreInitial: true,
    ignored: (path) => path.length > folder.length,
  });
  watcher.on('raw', (_event, name: string | null) => {
    const id = idOf(basename(name ?? ''));
    if (id) changed(id);
  });
  await new Promise<void>((resolve, reject) => watcher.on('ready', resolve).on('error', reject));
  return () => watcher.close();
}
