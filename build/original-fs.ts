import type { Plugin } from 'vite';

/** These read Clew's own files, which in the packaged app are inside an archive. */
const READS_THE_APP = /src[\\/]main[\\/](desktop[\\/]schemes|disk[\\/]package-file)\.ts$/;

/**
 * Gives the core Node's own `fs`. Electron's opens any file named *.asar as a folder, or fails on it, and projects have
 * such files. `process.noAsar` would turn that off for `import()` too, by which the packaged app loads itself.
 */
export const originalFs: Plugin = {
  name: 'original-fs',
  transform: {
    filter: { id: { include: /src[\\/]main[\\/].*\.ts$/, exclude: [READS_THE_APP, /node_modules/] } },
    handler: (code) => code.replace(/(?<=from ["']node:)fs(?=(\/promises)?["'])/g, 'original-fs'),
  },
};
