import type { desktopCalls } from '../../../shared/ipc/desktop-calls.ts';
import { desktopSection, desktopSettings } from '../desktop-settings.ts';
import type { HandlerFactory } from './handlers.ts';

export const desktopHandlers: HandlerFactory<typeof desktopCalls> = ({ home, windows, shortcut }) => {
  const view = () => ({ ...desktopSettings(home), problem: shortcut.problem });
  return {
    'desktop.get': view,
    'desktop.set': async (settings) => {
      await desktopSection(home).update(() => settings);
      shortcut.use(settings.shortcut);
      return view();
    },
    'quick.show': () => windows.showQuick(),
    'quick.hide': () => windows.quick.hide(),
    'quick.toMain': ({ id }) => windows.showThread(id),
  };
};
