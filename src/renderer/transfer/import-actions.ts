export const offerImport = (paths: string[]): Promise<string[]> => Promise.resolve(paths);
