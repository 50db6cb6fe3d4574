export type { RowActions } from './row-actions.ts';
export { Timeline } from './Timeline.tsx';
export { TurnChooser } from './TurnChooser.tsx';
export { displayOf } from './tools.ts';
