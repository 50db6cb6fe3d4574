import { useState } from 'react';
import type { OutputOf } from '../../../shared/ipc/contract.ts';
import type { ProgramInfo } from '../../../shared/programs.ts';
import { useCall } from '../../bridge/useCall.ts';
import { TerminalText } from '../../ui/TerminalText.tsx';
import { useTick } from '../../ui/useTick.ts';
import styles from './Programs.module.css';

const POLL_MS = 200;

/** To be keyed by the program. */
export function ProgramLog({
  id,
  program: { id: program, command, ended },
}: {
  id: string;
  program: ProgramInfo;
}) {
  const [log, setLog] = useState<OutputOf<'programs.log'>>(null);
  const tick = useTick(ended ? null : POLL_MS);
  // What is known is not part of the input, which would make each answer cause the next call.
  const [asked, setAsked] = useState({ tick, known: log?.revision });
  if (asked.tick !== tick) setAsked({ tick, known: log?.revision });
  const { value, error } = useCall(
    'programs.log',
    { id, program, known: asked.known },
    ended ? 'ended' : asked.tick,
  );
  if (value && value !== log) setLog(value);
  return (
    <div className={styles.log} role="group" aria-label={`Log of ${command}`} tabIndex={0}>
      <div>
        {log?.is_cut && <p>Only the end of the log is shown.</p>}
        {log && (
          <TerminalText text={log.text} styles={log.styles} empty={ended ? 'No output' : 'No output yet'} />
        )}
        {error && <p role="alert">{error}</p>}
      </div>
    </div>
  );
}
