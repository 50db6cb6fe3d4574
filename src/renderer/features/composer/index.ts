export { EFFORTS, MODES } from './choices.ts';
export { Composer } from './Composer.tsx';
export { ContextWarning, SaveError, SendError } from './ComposerNotices.tsx';
export { EffortChooser, ModeChooser } from './OptionChoosers.tsx';
export { QueueList, UnsentList } from './QueueList.tsx';
