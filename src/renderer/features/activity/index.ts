export { ActivityDialog } from './ActivityDialog.tsx';
