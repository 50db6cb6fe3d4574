import { onDemand } from '../../ui/on-demand.tsx';

/** Shows a unified diff. */
export const Diff = onDemand(async () => (await import('./DiffView.tsx')).DiffView);
