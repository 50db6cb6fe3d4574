export { StorageSettings } from './StorageSettings.tsx';
