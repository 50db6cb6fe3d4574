export { DesktopSettings } from './DesktopSettings.tsx';
