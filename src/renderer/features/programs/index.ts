import { onDemand } from '../../ui/on-demand.tsx';

export { EndingTag } from './EndingTag.tsx';
export { canSendToBackground, runDraftInBackground } from './program-actions.ts';
export { ProgramsLabel, RunningPrograms } from './RunningPrograms.tsx';

export const ProgramsTab = onDemand(async () => (await import('./ProgramsTab.tsx')).ProgramsTab);
