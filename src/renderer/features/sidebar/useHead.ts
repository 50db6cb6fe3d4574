// What is checked out in the folders on screen. It is read again and again, since any program may switch it.
import { useEffect } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/shallow';
import type { Head } from '../../../shared/ipc/sidebar-calls.ts';
import { call } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';

const READ_EVERY_MS = 2000;

const watchers = new Set<{ folder: string }>();

const refresh = coalesce(async () => {
  const folders = [...new Set([...watchers].map(({ folder }) => folder))];
  if (folders.length === 0 || document.hidden) return;
  const heads = await call('sidebar.heads', { folders });
  useHeads.setState(Object.fromEntries(folders.map((folder) => [folder, heads[folder] ?? null])), true);
});

const useHeads = create<Record<string, Head | null>>(() => {
  const read = () => toastOnError(refresh());
  setInterval(read, READ_EVERY_MS);
  for (const type of ['focus', 'visibilitychange']) window.addEventListener(type, read);
  return {};
});

/** Null outside a repository, and undefined until that is known. */
export function useHead(folder: string | null): Head | null | undefined {
  useEffect(() => {
    if (folder === null) return undefined;
    const watcher = { folder };
    watchers.add(watcher);
    toastOnError(refresh());
    return () => void watchers.delete(watcher);
  }, [folder]);
  return useHeads(useShallow((heads) => (folder === null ? null : heads[folder])));
}
