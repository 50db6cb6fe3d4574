// Ties an attempt's approvals to its sender, who is asked, and to its thread's sessions, which keep the answers.
import type { Granted } from '../../../agents/agent.ts';
import { MESSAGE_KINDS } from '../../../store/threads/thread-reader.ts';
import type { Masker } from '../../../workspace/secrets/masker.ts';
import { Approvals } from '../gate/approvals.ts';
import type { PolicyParts } from '../gate/attempt-policy.ts';
import { droppedFolders } from '../gate/dropped-folders.ts';
import type { AttemptContext, AttemptStart } from './attempt-context.ts';

interface Parts extends Pick<PolicyParts, 'sandboxProblem'> {
  masker: Masker;
  granted: Granted;
}

export function attemptApprovals(context: AttemptContext, start: AttemptStart, parts: Parts): Approvals {
  const { feed, writer, sender, signal } = context;
  const { options, place, session } = start;
  return new Approvals({
    masker: parts.masker,
    mode: options.mode,
    policy: policyParts(context, start, parts),
    attended: sender.approves,
    signal,
    show: (approval) => feed.push({ type: 'approval', approval }),
    record(answer) {
      const [asking] = writer.reader.before(Infinity, MESSAGE_KINDS);
      return session.addApproval({ ...answer, after_seq: asking?.seq ?? 0, project: place.project });
    },
  });
}

/** Grants are in session records and not in the log, so none travels with a fork or an import. */
function policyParts(
  { stores, writer, sender }: AttemptContext,
  { place, session }: AttemptStart,
  { granted, sandboxProblem }: Parts,
): PolicyParts {
  let dropped: string[] | undefined;
  const sessions = sender.remote ? [] : stores.sessions.records(writer.reader.id);
  const grants = sessions
    .flatMap(({ approvals }) => approvals)
    .filter(({ choice, project }) => choice === 'thread' && project === place.project);
  return {
    stores,
    place,
    grants,
    remote: sender.remote,
    lentRules: () => granted.rules,
    readable: () => [
      ...granted.folders(),
      stores.sandboxes.temporaryFolder(writer.reader.id),
      ...(dropped ??= sender.remote ? [] : droppedFolders(writer.reader, [...sessions, session])),
    ],
    sandboxProblem,
  };
}
