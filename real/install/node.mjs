import { installFromCondaForge } from '../installers.mjs';

/** @param {string} folder */
export default function install(folder) {
  installFromCondaForge(folder, ['nodejs=24.16']);
}
