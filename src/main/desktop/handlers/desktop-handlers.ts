import { ClewError, toOutcome } from '../../../shared/errors.ts';
import type { desktopCalls } from '../../../shared/ipc/desktop-calls.ts';
import { desktopSection, desktopSettings } from '../desktop-settings.ts';
import { whyReserved } from '../reserved-keys.ts';
import type { HandlerFactory } from './handlers.ts';

export const desktopHandlers: HandlerFactory<typeof desktopCalls> = ({ home, windows, shortcut }) => {
  const view = async () => {
    const saved = await toOutcome(() => desktopSection(home).read());
    return {
      ...desktopSettings(home),
      problem: shortcut.problem,
      fault: saved.ok ? null : saved.failure.message,
    };
  };
  return {
    'desktop.get': view,
    'desktop.set': async (settings) => {
      const isNew = settings.shortcut !== desktopSettings(home).shortcut;
      const refusal = isNew && settings.shortcut !== null && whyReserved(settings.shortcut, process.platform);
      if (refusal) throw new ClewError('invalid', refusal);
      await desktopSection(home).update((saved) => ({ ...saved, ...settings }));
      shortcut.use(settings.shortcut);
      return view();
    },
    'quick.show': () => windows.showQuick(),
    'quick.hide': () => windows.quick.hide(),
    'quick.draftToMain': (prompt) => {
      windows.quick.hide();
      windows.main.showWith({ type: 'prompt.moved', prompt });
    },
    'quick.toMain': ({ id }) => windows.showThread(id),
  };
};
