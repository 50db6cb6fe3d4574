export { firstChangedLine } from './diff.logic.ts';
export { Diff } from './Diff.tsx';
export { DiffLine } from './DiffLine.tsx';
export { FetchedDiff } from './FetchedDiff.tsx';
export { FileButton, FileFold, totalLines } from './FileFold.tsx';
export { blocksOf, numberLines, type Line, type Side } from './lines.logic.ts';
export { MOST_LINES_ABOVE, SyntaxColors } from './syntax-colors.ts';
