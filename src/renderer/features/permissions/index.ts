export { PermissionSettings } from './PermissionSettings.tsx';
