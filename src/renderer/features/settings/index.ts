export { connect, disconnect, refreshModels, useModels } from './model-store.ts';
export { applySettings, refreshSettings, updateSettings, useSettings } from './settings-store.ts';
export { SettingsProblem } from './SettingsProblem.tsx';
