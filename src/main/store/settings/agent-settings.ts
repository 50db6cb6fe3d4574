// The `agents` key of settings.json: the commands of custom agents, by id.
import { z } from 'zod';
import { isExternalAgent, type NewAgent } from '../../../shared/agents.ts';
import { ClewError } from '../../../shared/errors.ts';
import { foldText } from '../../../shared/text.ts';
import { NamedEntries } from './named-entries.ts';
import { parseCommandLine, Program } from './program-settings.ts';
import { withEntry, type SettingsSection, type SettingsStore } from './settings-store.ts';

export const CustomAgent = Program.extend({
  label: z.string().min(1).optional(),
  /** The user's word that it asks before it edits or runs anything: always, or in these modes of its own. */
  asks: z.union([z.boolean(), z.array(z.string()).min(1)]).optional(),
});

export class AgentSettings {
  readonly #section: SettingsSection<z.infer<typeof NamedEntries>>;

  constructor(settings: SettingsStore) {
    this.#section = settings.section('agents', NamedEntries);
  }

  /** Each entry as it is written, to be parsed as a `CustomAgent`. */
  entries(): Map<string, unknown> {
    return new Map(Object.entries(this.#section.read()).filter(([id]) => isExternalAgent(id)));
  }

  /** Resolves to the agent's id, which is made from its name. It replaces any agent with that id. */
  async add({ label, command }: NewAgent): Promise<string> {
    const id = (foldText(label).match(/[\p{L}\p{N}]+/gu) ?? []).join('-');
    if (id === '') throw new ClewError('invalid', 'The name needs a letter or a digit.');
    if (!isExternalAgent(id)) throw new ClewError('invalid', `"${label}" is the name of a built-in agent.`);
    const agent = { label, ...parseCommandLine(command) };
    await this.#section.update((agents) => withEntry(agents, id, agent));
    return id;
  }

  remove(id: string): Promise<void> {
    return this.#section.update((agents) => withEntry(agents, id, undefined));
  }
}
