import { EditorSettings } from '../../../shared/review.ts';
import type { SettingsStore } from './settings-store.ts';

export const editorSettings = (settings: SettingsStore) => settings.section('open_with', EditorSettings);
