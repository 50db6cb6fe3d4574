// Adds files to the draft that is in the view's composer at the time.
import type { Attachment } from '../../../shared/log/content.ts';
import { call } from '../../bridge/client.ts';
import { folderName } from '../../ui/format.logic.ts';
import { turnOptions, type ThreadView } from '../thread-view/index.ts';

function upload({ drafts }: ThreadView, name: string, store: (token: string) => Promise<Attachment>): void {
  drafts.current.uploads.add(name, store);
  drafts.focusComposer();
}

export function attachPaths(view: ThreadView, paths: string[]): void {
  for (const path of paths)
    upload(view, folderName(path), (token) => call('attachments.addPath', { token, path }));
}

/** For what is only in memory, such as a screenshot on the clipboard. */
export function attachContent(view: ThreadView, name: string, content: Blob): void {
  upload(view, name, async () =>
    call('attachments.addBytes', { name, bytes: new Uint8Array(await content.arrayBuffer()) }),
  );
}

/** Attaches the files that are only in memory, and returns the paths of the rest. */
export function attachInMemory(view: ThreadView, files: Iterable<File>): string[] {
  return [...files].flatMap((file) => {
    const path = window.clew.pathOf(file);
    if (path === '') attachContent(view, file.name, file);
    return path || [];
  });
}

export async function chooseAttachments(view: ThreadView): Promise<void> {
  attachPaths(view, await call('attachments.choose', { from: turnOptions(view).project }));
}
