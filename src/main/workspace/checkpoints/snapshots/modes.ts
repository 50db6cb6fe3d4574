// A file's mode, as Clew keeps it: its permissions, or LINK. A git tree tells only LINK, executable or not.
export const LINK = 0o120000;

/** The permissions that a file has unless its manifest lists others. */
export const impliedMode = (usual: number, mode: number): number =>
  mode & 0o100 ? usual | ((usual & 0o444) >> 2) : usual;
