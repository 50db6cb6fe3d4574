// A rewind in words, for the window and the command line. It has no schema, so the page loads no zod for it.
import type { Rewind } from './log/events.ts';
import type { KeptBecause } from './rewind.ts';

/** In the order in which a preview lists them. */
export const KEPT_REASONS: Record<KeptBecause, string> = {
  conflict: 'Someone else’s changes conflict with this thread’s.',
  unsure: 'It is unsure whether this thread or someone else changed it.',
  rename: 'It is one end of a rename whose other end stays.',
  chosen: 'You chose to keep it.',
  merged: 'Someone else’s changes to it stay, and this thread’s go back.',
  others: 'Someone else changed it.',
};

const REWOUND = { both: 'Rewound', chat: 'Chat rewound', files: 'Files rewound' };

export function describeRewind({
  scope,
  to_turn,
  to_step,
  to_branch,
  redo,
}: Pick<Rewind, 'scope' | 'to_turn' | 'to_step' | 'to_branch' | 'redo'>): string {
  if (to_branch !== undefined) return 'Switched to this branch';
  if (to_turn === undefined) return redo ? 'Rewind redone' : 'Rewind undone';
  return `${REWOUND[scope]} to before ${to_step === undefined ? '' : 'a step of '}turn ${to_turn}`;
}
