import { create } from 'zustand';
import type { InputOf } from '../../../shared/ipc/contract.ts';
import type { SettingsView } from '../../../shared/settings.ts';
import { call } from '../../bridge/client.ts';

/** Filled at start, before anything reads it. */
export const useSettings = create<SettingsView>(() => ({
  settings: {
    theme: 'system',
    agent: 'assistant',
    model: null,
    effort: 'default',
    mode: 'ask',
    generate_titles: true,
    endpoints: {},
  },
  problem: null,
  faults: [],
}));

export const applySettings = (view: SettingsView): void => useSettings.setState(view);

export const refreshSettings = () => call('settings.get', undefined).then(applySettings);

export const updateSettings = (change: InputOf<'settings.update'>) =>
  call('settings.update', change).then(applySettings);
