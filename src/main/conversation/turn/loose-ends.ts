// What must still be saved of a turn that did not finish, so that nothing shown is lost and every call has a result.
import { INLINE_BYTES } from '../../../shared/limits.ts';
import type { LiveTurn } from '../../../shared/live-turn.ts';
import type { ToolCall } from '../../../shared/log/content.ts';
import type { AgentEvent } from '../../agents/agent.ts';
import { clipText } from '../../store/blobs/stored-text.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../../store/threads/thread-reader.ts';

const NOTES = {
  stopped: 'Not run to its end: the turn ended first.',
  unknown: 'Clew went down before this result was saved. The call may have run in part.',
};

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
  status: keyof typeof NOTES,
): AgentEvent[] {
  const prompt = thread.prompt(thread.summary.turns);
  const output = clipText(live?.tool?.output ?? '', INLINE_BYTES / 2);
  const resultOf = ({ id, name, target }: ToolCall): AgentEvent => {
    const text = id === live?.tool?.call_id && output ? `${output}\n[${NOTES[status]}]` : NOTES[status];
    return { type: 'message', role: 'tool', call_id: id, name, target, status, duration_ms: 0, text };
  };
  const reply = { type: 'message', role: 'assistant', interrupted: true } as const;
  if (live?.tool && prompt?.agent === 'shell') {
    return [{ ...reply, text: output, command: { status, exit_code: null, duration_ms: 0 } }];
  }

  const unanswered = unansweredCalls(thread);
  // An external agent's call is saved only with its result, so the running one may not be in the log yet.
  const running = live?.tool && unanswered.length === 0 ? live.tool : undefined;
  const unsaved = running && { id: running.call_id, name: running.name, target: running.target, input: {} };
  const events = unanswered.map(resultOf);
  if (live && (live.text || live.reasoning || unsaved)) {
    const reasoning = live.reasoning ? [{ text: live.reasoning }] : undefined;
    const model = (prompt?.agent === 'assistant' ? thread.summary.model : prompt?.model) ?? undefined;
    events.push({ ...reply, text: live.text, reasoning, model, tool_calls: unsaved && [unsaved] });
  }
  return unsaved ? [...events, resultOf(unsaved)] : events;
}
