export { DesktopSettings } from './DesktopSettings.tsx';
export { OpenWithSettings } from './OpenWithSettings.tsx';
