import { ApiSettings } from '../../../shared/api.ts';
import type { SettingsSection, SettingsStore } from './settings-store.ts';

export const apiSettings = (settings: SettingsStore): SettingsSection<ApiSettings> =>
  settings.section('api', ApiSettings);
