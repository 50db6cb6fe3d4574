export type { Span } from './code.logic.ts';
export { colorize } from './colorizer.ts';
export { Markdown } from './Markdown.tsx';
