// The one question about a project's `.mcp.json`, before any agent's turn could use it.
import { messageOf } from '../../../shared/errors.ts';
import type { Attempt } from '../agent.ts';
import { Denied } from '../gate.ts';
import { Notices } from '../notices.ts';
import type { McpServers } from './mcp-servers.ts';
import { siteOf } from './server-catalog.ts';

export type TrustNeeds = 'place' | 'remote' | 'user' | 'aside' | 'signal' | 'session' | 'show' | 'save';

const WHERE = 'in Settings → MCP servers';

const notices = new Notices();
/** Several parts of one attempt may need the answer at once. */
const answers = new WeakMap<Pick<Attempt, TrustNeeds>, Promise<void>>();

/** Whatever the answer, the turn goes on. */
export function askTrust(servers: McpServers, attempt: Pick<Attempt, TrustNeeds>): Promise<void> {
  const answer = answers.get(attempt) ?? ask(servers, attempt);
  answers.set(attempt, answer);
  return answer;
}

async function ask(servers: McpServers, attempt: Pick<Attempt, TrustNeeds>): Promise<void> {
  const site = siteOf(attempt);
  const { listed, problems } = servers.catalog.ofProject(site);
  await notices.report(
    attempt,
    problems.map((problem) => `Some of the project's MCP servers are skipped. ${problem}`),
  );
  if (!site?.project || listed?.trust !== 'undecided') return;

  const { name, source, content } = listed;
  const skipped = (why: string) =>
    notices.report(attempt, [`The MCP servers in ${source} are skipped. ${why}`]);
  if (!attempt.user.present)
    return skipped(`The user can trust them ${WHERE}, or when \`clew run\` asks on a terminal.`);
  try {
    const actions = [{ kind: 'trust' as const, name, source, content }];
    await attempt.aside('mcp', { actions, run: ({ masker }) => masker.refresh() });
  } catch (error) {
    attempt.signal.throwIfAborted();
    if (!(error instanceof Denied)) return skipped(messageOf(error));
    await servers.trust(site, listed, false);
    await skipped(`They were not trusted, which can be changed ${WHERE}.`);
  }
}
