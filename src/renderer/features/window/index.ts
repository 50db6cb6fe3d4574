export { saveWindowState, useWindow } from './window-store.ts';
