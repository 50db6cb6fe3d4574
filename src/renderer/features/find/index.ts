export { FindBar } from './FindBar.tsx';
export { Highlighter } from './highlighter.ts';
export { inPart, searchable } from './searchable.ts';
