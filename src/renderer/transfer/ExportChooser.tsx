export const ExportChooser = () => null;
