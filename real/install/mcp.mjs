import { installFromNpm } from '../installers.mjs';

/** @param {string} folder */
export default function install(folder) {
  installFromNpm(folder, [
    '@modelcontextprotocol/server-everything@2026.8.31',
    '@modelcontextprotocol/server-filesystem@2026.8.31',
  ]);
}
