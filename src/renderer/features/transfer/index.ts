export { ExportChooser } from './ExportChooser.tsx';
export { offerImport } from './import-actions.ts';
export { ImportDialog } from './ImportDialog.tsx';
export { ImportOffer } from './ImportOffer.tsx';
