/** From the folder, if it is inside. */
export const shortPath = (path: string, folder: string | null): string =>
  folder !== null && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length))
    ? path.slice(folder.length + 1)
    : path;
