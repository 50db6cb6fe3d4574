export const openFind = (): void => undefined;
export const stepFind = (by: 1 | -1): number => by;
