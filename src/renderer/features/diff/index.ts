export { Diff } from './Diff.tsx';
export { FetchedDiff } from './FetchedDiff.tsx';
export { FileFold, totalLines } from './FileFold.tsx';
