export { ApiSettings } from './ApiSettings.tsx';
