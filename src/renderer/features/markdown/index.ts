import { onDemand } from '../../ui/on-demand.tsx';

export type { Span } from './code.logic.ts';
export { colorize } from './colorizer.ts';
export { SourceButton, toggleAllSource, useSource } from './source-view.tsx';

export const Markdown = onDemand(async () => (await import('./Markdown.tsx')).Markdown);
