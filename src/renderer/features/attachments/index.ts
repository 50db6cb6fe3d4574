export { attachPaths, chooseAttachments } from './attach.ts';
export { Attachments } from './Attachments.tsx';
export { AttachmentWarnings, DraftAttachments } from './DraftAttachments.tsx';
export { DropZone } from './DropZone.tsx';
export { attachPasted } from './paste.ts';
export { useMentions } from './useMentions.tsx';
