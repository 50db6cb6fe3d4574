import { DesktopSettings } from '../../shared/ipc/desktop-calls.ts';
import type { Home } from '../home/open-home.ts';

export const desktopSection = (home: Home) => home.settings.section('desktop', DesktopSettings.loose());

/** The defaults, if the file is damaged: the windows must work for the user to be told of that. */
export function desktopSettings(home: Home): DesktopSettings {
  try {
    return desktopSection(home).read();
  } catch {
    return DesktopSettings.parse({});
  }
}
