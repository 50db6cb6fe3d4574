export { applySettings, refreshSettings, updateSettings, useSettings } from './settings-store.ts';
export { SettingsProblem } from './SettingsProblem.tsx';
