export const ApiSettings = () => null;
