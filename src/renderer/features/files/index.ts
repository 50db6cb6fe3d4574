export { FileLink, withFileLinks } from './FileLink.tsx';
export { pathOfLink } from './locations.logic.ts';
export { useFileOpener } from './useFileOpener.ts';
