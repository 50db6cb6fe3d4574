// What a turn that comes over the network may be and reach. Nothing of it is taken from the thread or the desktop.
import { DEFAULT_AGENT, Grant, Refusal } from '../../../shared/api.ts';
import { ClewError } from '../../../shared/errors.ts';
import { API_LIMITS, KIB } from '../../../shared/limits.ts';
import type { TurnOptions } from '../../../shared/prompt.ts';
import { apiSettings } from '../../store/settings/api-settings.ts';
import type { SettingsStore } from '../../store/settings/settings-store.ts';
import type { Sender } from '../turn/sender.ts';

export interface RemoteRun {
  options: TurnOptions;
  sender: Sender;
}

const grantOf = (settings: SettingsStore, user_id: string): Grant =>
  new Map(Object.entries(apiSettings(settings).read().grants)).get(user_id) ?? Grant.parse({});

/** Whether the owner's grant still gives all that the run was given. */
export function isStillGranted(settings: SettingsStore, { options, sender }: RemoteRun): boolean {
  const { agents, project, mcp, tools } = grantOf(settings, sender.user_id);
  return (
    [DEFAULT_AGENT, ...agents].includes(options.agent) &&
    [null, project].includes(options.project) &&
    (mcp || !sender.mcp) &&
    new Set(sender.remote?.tools).isSubsetOf(new Set(tools))
  );
}

/** Fails as `not_found` for an agent that the owner has not been granted, whether or not there is one. */
export function remoteRun(settings: SettingsStore, user_id: string, agent: string): RemoteRun {
  const { agents, project, mcp, tools } = grantOf(settings, user_id);
  if (agent !== DEFAULT_AGENT && !agents.includes(agent))
    throw new ClewError('not_found', `There is no agent "${agent}".`);
  return {
    options: { agent, model: null, effort: settings.view().settings.effort, mode: 'ask', project },
    sender: { user_id, approves: false, waits: false, checkpoints: true, mcp, remote: { tools } },
  };
}

export function checkMessageSize(text: string, field: string): void {
  if (Buffer.byteLength(text) > API_LIMITS.messageBytes)
    throw new ClewError(
      'too_large',
      `${field}: A message holds at most ${API_LIMITS.messageBytes / KIB} KiB.`,
    );
}

/** Counts the runs in progress. One user cannot take them all. */
export class RunSlots {
  readonly #taken = new Set<{ user: string }>();

  /** Returns a function that frees the slot. */
  take(user: string): () => void {
    const { runs, runsOfUser } = API_LIMITS;
    const own = [...this.#taken].filter((slot) => slot.user === user);
    if (own.length >= runsOfUser || this.#taken.size >= runs) {
      const limits = `${runsOfUser} runs at once for a user, and ${runs} in all`;
      throw new Refusal('run_limit', `There can be at most ${limits}. Try again when one has ended.`);
    }
    const slot = { user };
    this.#taken.add(slot);
    return () => void this.#taken.delete(slot);
  }
}
