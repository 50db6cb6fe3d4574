import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { app, dialog } from 'electron';
import type { attachmentCalls } from '../../../shared/ipc/attachment-calls.ts';
import { missingBlob } from '../../store/blobs/blob-store.ts';
import type { HandlerFactory } from './handlers.ts';

const checks = () => import('../../conversation/attachment-check.ts');

export const attachmentHandlers: HandlerFactory<typeof attachmentCalls> = ({ home, viewers }) => {
  home.changes.on('attach', (progress) => viewers.toAll({ type: 'attach.progress', ...progress }));
  return {
    'attachments.addPath': (file) => home.media.attachPath(file),
    'attachments.addBytes': (file) => home.media.attachBytes(file),
    'attachments.choose': async ({ from }) => {
      const defaultPath = from ?? app.getPath('home');
      return (await dialog.showOpenDialog({ defaultPath, properties: ['openFile', 'multiSelections'] }))
        .filePaths;
    },
    'attachments.cancel': ({ token }) => home.media.cancel(token),
    'attachments.check': async ({ attachments, ...recipient }) =>
      (await checks()).attachmentWarnings(home, recipient, attachments),
    'attachments.preview': async ({ file, attachments, ...recipient }) =>
      (await checks()).previewAttachment(home, recipient, file, attachments),
    'attachments.reread': (request) => home.media.reread(request),
    'attachments.save': async ({ hash, name }) => {
      if (!existsSync(home.blobs.path(hash))) throw missingBlob(hash);
      // The name may have come with an imported thread.
      const { filePath } = await dialog.showSaveDialog({
        defaultPath: join(app.getPath('downloads'), basename(name)),
      });
      if (!filePath) return null;
      await copyFile(home.blobs.path(hash), filePath);
      return filePath;
    },
    'attachments.drop': async ({ id, hash, name }) => {
      await home.threads.annotate(id, { type: 'attachment_drop', hash, name });
    },
    'projects.files': ({ project, query }) => home.fileNames.matching(project, query),
  };
};
