import { useState } from 'react';
import { toOutcome } from '../../shared/errors.ts';

/** Runs work, and keeps its failure to show beside the controls that started it. */
export function useSubmit() {
  const [state, setState] = useState<{ running: number; error?: string }>({ running: 0 });
  const busy = state.running > 0;
  /** For one of several controls: a press is not lost because another's work is still under way. */
  const run = (work: () => Promise<unknown>) => {
    setState(({ running }) => ({ running: running + 1 }));
    void toOutcome(work).then((outcome) =>
      setState(({ running, error }) => ({
        running: running - 1,
        error: outcome.ok ? error : outcome.failure.message,
      })),
    );
  };
  /** For a form, which is sent once at a time. */
  const submit = (work: () => Promise<unknown>) => {
    if (!busy) run(work);
  };
  return { busy, error: state.error, run, submit };
}
