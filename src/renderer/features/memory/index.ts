export { MemorySettings } from './MemorySettings.tsx';
