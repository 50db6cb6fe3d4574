// What must still be saved of a turn that did not finish, so that nothing shown is lost and every call has a result.
import { INLINE_BYTES } from '../../../shared/limits.ts';
import { SETUP_CALL, type LiveTurn } from '../../../shared/live-turn.ts';
import type { ToolCall } from '../../../shared/log/content.ts';
import type { AgentEvent } from '../../agents/agent.ts';
import { clipText } from '../../store/blobs/stored-text.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../../store/threads/thread-reader.ts';

const NOTES = {
  stopped: 'Not run to its end: the turn ended first.',
  rewound: 'The user went back to before this call. Take it as not run.',
  unknown: 'Clew went down before this result was saved. The call may have run in part.',
};

const NOT_RUN = 'Did not run: the turn ended while Clew waited for an approval.';

export function unansweredCalls(thread: ThreadReader): ToolCall[] {
  // Some servers give several calls one id, so each result answers one call only.
  const answered: string[] = [];
  const takeAnswer = ({ id }: ToolCall) =>
    answered.includes(id) && answered.splice(answered.indexOf(id), 1).length > 0;
  for (const entry of thread.before(Infinity, MESSAGE_KINDS)) {
    if (entry.type !== 'message') continue;
    if (entry.role === 'tool') answered.push(entry.call_id);
    else
      return entry.role === 'assistant' ? (entry.tool_calls ?? []).filter((call) => !takeAnswer(call)) : [];
  }
  return [];
}

export function looseEnds(
  thread: ThreadReader,
  live: LiveTurn | null,
  cause: keyof typeof NOTES,
  /** The call whose approval was still awaited. Those behind it had not begun either. */
  unapproved?: string,
): AgentEvent[] {
  const status = cause === 'unknown' ? cause : 'stopped';
  const prompt = thread.prompt(thread.summary.turns);
  const calls = live?.calls.filter(({ call_id }) => call_id !== SETUP_CALL) ?? [];
  const outputOf = (id: string) =>
    clipText(calls.find(({ call_id }) => call_id === id)?.output ?? '', INLINE_BYTES / 2);
  const resultOf = ({ id, name, target }: ToolCall): AgentEvent => {
    const result = { type: 'message', role: 'tool', call_id: id, name, target, duration_ms: 0 } as const;
    const isBehind = unapproved !== undefined && !calls.some(({ call_id }) => call_id === id);
    if (id === unapproved || isBehind) return { ...result, status: 'stopped', text: NOT_RUN };
    return { ...result, status, text: outputOf(id) ? `${outputOf(id)}\n[${NOTES[cause]}]` : NOTES[cause] };
  };
  const reply = { type: 'message', role: 'assistant', interrupted: true } as const;
  if (calls[0] && prompt?.agent === 'shell') {
    const command = { status, exit_code: null, duration_ms: 0 } as const;
    return [{ ...reply, text: outputOf(calls[0].call_id), command }];
  }

  const unanswered = unansweredCalls(thread);
  // An external agent's call is saved only with its result, so a running one may not be in the log yet.
  const unsaved = calls
    .filter(({ call_id }) => !unanswered.some(({ id }) => id === call_id))
    .map(({ call_id: id, name, target }) => ({ id, name, target, input: {} }));
  const events = unanswered.map(resultOf);
  if (live && (live.text || live.reasoning || unsaved.length > 0)) {
    const reasoning = live.reasoning ? [{ text: live.reasoning }] : undefined;
    const model = (prompt?.agent === 'assistant' ? thread.summary.model : prompt?.model) ?? undefined;
    events.push({ ...reply, text: live.text, reasoning, model, tool_calls: unsaved[0] && unsaved });
  }
  return [...events, ...unsaved.map(resultOf)];
}
