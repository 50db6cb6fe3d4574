import type { ProgramEnding } from '../../../shared/programs.ts';
import { Tag } from '../../ui/Marks.tsx';

const STOPPED = { user: 'Stopped', agent: 'Stopped by the agent', clew: 'Ended with Clew' };

export function EndingTag({ ending: { exit_code, stopped_by } }: { ending: ProgramEnding }) {
  if (stopped_by) return <Tag>{STOPPED[stopped_by]}</Tag>;
  if (exit_code === null) return <Tag>Ended</Tag>;
  return exit_code === 0 ? <Tag tone="success">Done</Tag> : <Tag tone="danger">Exit {exit_code}</Tag>;
}
