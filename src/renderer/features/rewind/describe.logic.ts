import type { Rewind } from '../../../shared/log/events.ts';
import { countOf } from '../../../shared/text.ts';

export function describeFiles(restored: number, removed: number): string {
  const parts = [
    restored > 0 && `${countOf(restored, 'file')} restored`,
    removed > 0 && `${countOf(removed, 'file')} removed`,
  ];
  return parts.filter(Boolean).join(', ');
}

const REWOUND = { both: 'Rewound', chat: 'Chat rewound', files: 'Files rewound' };

export function describeRewind(
  { scope, to_turn: turn }: Pick<Rewind, 'scope' | 'to_turn'>,
  files: string,
): string {
  const what = turn === undefined ? 'Rewind undone' : `${REWOUND[scope]} to before turn ${turn}`;
  return files ? `${what} · ${files}` : what;
}
