import manifest from '../../../package.json' with { type: 'json' };

/** How Clew introduces itself to an external agent or an MCP server. */
export const CLIENT_INFO = { name: manifest.name, title: manifest.productName, version: manifest.version };
