import { join, resolve } from 'node:path';
import { app, dialog } from 'electron';
import type { transferCalls } from '../../../shared/ipc/transfer-calls.ts';
import { oneLine } from '../../../shared/text.ts';
import type { HandlerFactory } from './handlers.ts';

const FILE_NAME_CHARACTERS = 60;

/** A title as a name that every system takes. */
const fileNameOf = (title: string) =>
  oneLine(title.replace(/[<>:"/\\|?*]|^\.+/g, ' '), FILE_NAME_CHARACTERS) || 'thread';

export const transferHandlers: HandlerFactory<typeof transferCalls> = ({ home, viewers }) => {
  const { transfer } = home;
  home.changes.on('import', (progress) => viewers.toAll({ type: 'import.progress', progress }));
  return {
    'import.find': async () => {
      await home.envComplete;
      return transfer.find({ ...home.env });
    },
    'import.recognise': ({ paths }) => transfer.exportsAmong(paths),
    'import.choose': async ({ kind }) => {
      const { filePaths } = await dialog.showOpenDialog({
        title: 'Choose a history or an export',
        defaultPath: app.getPath('downloads'),
        properties: [kind === 'file' ? 'openFile' : 'openDirectory', 'multiSelections'],
      });
      return filePaths;
    },
    'import.run': ({ paths }) => transfer.import(paths.map((path) => resolve(path))),
    'import.cancel': () => transfer.cancel(),
    'export.save': async ({ id, format }) => {
      const title = await home.threads.read(id, ({ thread }) => thread.title);
      const { filePath } = await dialog.showSaveDialog({
        title: 'Export thread',
        defaultPath: join(app.getPath('downloads'), `${fileNameOf(title)}.${format}`),
        filters: [{ name: format.toUpperCase(), extensions: [format] }],
      });
      if (!filePath) return null;
      const { currentSecrets } = await import('../../conversation/thread-secrets.ts');
      await home.envComplete;
      await transfer.export(id, format, filePath, await currentSecrets(home, id));
      return filePath;
    },
  };
};
