export const ImportOffer = () => null;
