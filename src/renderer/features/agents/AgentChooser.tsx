import { Chooser } from '../../ui/dialogs/Chooser.tsx';
import {
  isCommand,
  turnOptions,
  useDraft,
  useThreadView,
  useTurnOptions,
  type ThreadView,
} from '../thread-view/index.ts';
import { useAgents } from './agent-store.ts';

const BUILT_IN = [
  { value: 'assistant', label: 'Assistant', detail: 'A model of your choice, with Clew’s tools' },
  { value: 'shell', label: 'Shell', detail: 'Run the message as a command' },
];
/** Cannot clash with an agent's id, which always has a letter or a digit. */
const MORE = { value: '…', label: 'More agents…', detail: 'Sign in to one, or add your own' };

/** A leading `!` marks a command, so choosing the shell adds one and choosing another agent removes it. */
function setAgent(view: ThreadView, agent: string): void {
  const draft = view.drafts.current;
  const { text, options } = draft.state.draft;
  const plain = isCommand(text) ? text.slice(1) : text;
  if (agent === 'shell') void draft.edit({ text: `!${plain}` });
  else if (agent === turnOptions(view).agent) void draft.edit({ text: plain });
  else
    void draft.edit({
      text: plain,
      options: { ...options, agent, agent_mode: undefined, agent_options: undefined },
    });
  view.drafts.focusComposer();
}

export function AgentChooser({ onMore }: { onMore: () => void }) {
  const view = useThreadView();
  const { agents, problem } = useAgents();
  const { agent } = useTurnOptions();
  const shell = useDraft(({ draft }) => isCommand(draft.text));
  const offered = (agents ?? [])
    .filter(({ problem, install }) => problem === null || install !== null)
    .sort((a, b) => Number(a.problem !== null) - Number(b.problem !== null))
    .map(({ id, label, command, problem, install }) => ({
      value: id,
      label,
      detail: problem === null ? command : `Not installed: ${install ?? ''}`,
    }));
  const choices = agents || problem ? [...BUILT_IN, ...offered, MORE] : BUILT_IN;
  const choose = (value: string) => (value === MORE.value ? onMore() : setAgent(view, value));
  return <Chooser title="Agent" choices={choices} current={shell ? 'shell' : agent} onPick={choose} />;
}
