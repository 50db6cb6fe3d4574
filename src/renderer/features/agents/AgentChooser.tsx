import { editDraft, focusComposer, useDraft } from '../composer/draft-store.ts';
import { isCommand } from '../composer/draft.logic.ts';
import { Chooser } from '../composer/OptionChoosers.tsx';
import { currentOptions, useTurnOptions } from '../composer/turn-options.ts';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { useAgents } from './agent-store.ts';

const BUILT_IN = [
  { value: 'assistant', label: 'Assistant', detail: 'A model of your choice, with Clew’s tools' },
  { value: 'shell', label: 'Shell', detail: 'Run the message as a command' },
];
/** Cannot clash with an agent's id, which always has a letter or a digit. */
const MORE = { value: '…', label: 'More agents…', detail: 'Install one, or add your own' };

/** A leading `!` marks a command, so choosing the shell adds one and choosing another agent removes it. */
function choose(agent: string): void {
  if (agent === MORE.value) return openDialog({ kind: 'settings', page: 'agents' });
  const { text, options } = useDraft.getState().draft;
  const plain = isCommand(text) ? text.slice(1) : text;
  if (agent === 'shell') void editDraft({ text: `!${plain}` });
  else if (agent === currentOptions().agent) void editDraft({ text: plain });
  else void editDraft({ text: plain, options: { ...options, agent, agent_mode: undefined } });
  focusComposer();
}

export function AgentChooser() {
  const { agents, problem } = useAgents();
  const { agent } = useTurnOptions();
  const shell = useDraft(({ draft }) => isCommand(draft.text));
  const offered = (agents ?? [])
    .filter(({ problem }) => problem === null)
    .map(({ id, label, command }) => ({ value: id, label, detail: command }));
  const choices = agents || problem ? [...BUILT_IN, ...offered, MORE] : BUILT_IN;
  return <Chooser title="Agent" choices={choices} current={shell ? 'shell' : agent} onPick={choose} />;
}
