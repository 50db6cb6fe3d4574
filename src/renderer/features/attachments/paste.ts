import type { ClipboardEvent } from 'react';
import { PASTE_BYTES } from '../../../shared/limits.ts';
import type { ThreadView } from '../thread-view/index.ts';
import { attachContent, attachInMemory, attachPaths } from './attach.ts';

export function attachPasted(view: ThreadView, event: ClipboardEvent): void {
  const { files } = event.clipboardData;
  const text = event.clipboardData.getData('text/plain');
  // A spreadsheet puts a picture of the cells beside their text, while a file manager puts the names beside the files.
  if (files.length > 0 && (text === '' || [...files].some((file) => window.clew.pathOf(file) !== ''))) {
    event.preventDefault();
    attachPaths(view, attachInMemory(view, files));
    return;
  }
  const content = new Blob([text]);
  if (content.size <= PASTE_BYTES) return;
  event.preventDefault();
  attachContent(view, 'Pasted text.txt', content);
}
