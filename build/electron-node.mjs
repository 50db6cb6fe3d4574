// Usage: node build/electron-node.mjs SCRIPT [ARGUMENT]...
import { handOverToElectronNode } from './hand-over.mjs';

await handOverToElectronNode(process.argv.slice(2));
