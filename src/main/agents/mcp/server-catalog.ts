// Which servers there are at a site: the user's own, and those of a project that the user has trusted.
import type { McpSite } from '../../../shared/agents.ts';
import { McpSettings, type McpEntry } from '../../store/settings/mcp-settings.ts';
import type { SettingsStore } from '../../store/settings/settings-store.ts';
import { projectServers, trustedServers, type ProjectServers } from '../../workspace/project-servers.ts';
import type { Attempt } from '../agent.ts';

/** A remote sender gets none of a project's servers. */
export const siteOf = ({ place: { project, folder }, remote }: Pick<Attempt, 'place' | 'remote'>): McpSite =>
  project === null ? null : { project: remote ? null : project, folder };

export class ServerCatalog {
  readonly own: McpSettings;
  readonly stores: { settings: SettingsStore; userHome: string };

  constructor(stores: ServerCatalog['stores']) {
    this.own = new McpSettings(stores.settings);
    this.stores = stores;
  }

  ofProject(site: McpSite): ProjectServers {
    if (!site?.project) return { entries: [], listed: null, problems: [] };
    return projectServers(this.stores, { project: site.project, folder: site.folder });
  }

  /** As in Claude Code, a project's server takes the place of the user's of the same name. */
  entries(site: McpSite): McpEntry[] {
    const trusted = trustedServers(this.ofProject(site)).filter(({ enabled }) => enabled);
    return [...new Map([...this.own.entries(), ...trusted].map((entry) => [entry.name, entry])).values()];
  }

  find(name: string, site: McpSite): McpEntry | undefined {
    return this.entries(site).find((entry) => entry.name === name);
  }
}
