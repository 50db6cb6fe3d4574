import { join } from 'node:path';
import { installFromCondaForge } from '../installers.mjs';

/** @param {string} folder */
export default function install(folder) {
  // Each brings its own build of ggml, so they cannot share an environment.
  installFromCondaForge(join(folder, 'ollama'), ['ollama=0.24.0=cpu*']);
  installFromCondaForge(join(folder, 'llama.cpp'), ['llama.cpp=9222=cpu*']);
}
