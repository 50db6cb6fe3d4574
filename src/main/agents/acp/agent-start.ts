import type { Attempt } from '../agent.ts';
import type { FoundAgent } from './find-agent.ts';
import type { HeldMode } from './held-mode.ts';
import type { PassedServers } from './servers/passed-servers.ts';

/** How the agent is started under a mode. Two starts are alike if their keys are. */
export function startOf(
  agent: FoundAgent,
  { session, place }: Attempt,
  passed: PassedServers,
  { mode, restrictions, secretFiles }: HeldMode,
) {
  const { servers, projectServers } = passed;
  const purpose = {
    mode,
    restrictions,
    secretFiles,
    projectServers,
    servers: servers.map(({ name }) => name),
  };
  const launch = agent.launch(place.folder, purpose);
  const meta = agent.quirks.sessionMeta?.(purpose);
  return {
    launch: { ...launch, secrets: [...launch.secrets, ...passed.secrets] },
    meta,
    key: JSON.stringify([session.id, launch, meta, passed.servers, place.reach]),
  };
}
export type Start = ReturnType<typeof startOf>;
