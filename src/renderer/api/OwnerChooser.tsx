export const OwnerChooser = () => null;
