import { rgPath } from '@vscode/ripgrep';

/** A program cannot be started from inside the packaged app's archive, so this one lies beside it. */
export const RIPGREP = rgPath.replace(/\bapp\.asar(?=[\\/]node_modules[\\/])/, 'app.asar.unpacked');
