import { useState } from 'react';
import { toOutcome } from '../../shared/errors.ts';

/** Runs a form's work, one at a time, and keeps its failure to show beside the form. */
export function useSubmit() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const submit = (work: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    void toOutcome(work).then((outcome) =>
      setState({ busy: false, error: outcome.ok ? undefined : outcome.failure.message }),
    );
  };
  return { ...state, submit };
}
