import type { ReviewFile } from '../../../shared/review.ts';
import { useSelected } from '../thread-view/index.ts';
import { useKeyHint, useReview } from './hooks.ts';

/** Puts a file, or one of its hunks, in the commit. It is there only while one is being put together. */
export function Tick({ file, hunk }: { file: ReviewFile; hunk?: number }) {
  const { commit } = useReview().shown;
  const { open, running } = useSelected(commit, (state) => state);
  const hint = useKeyHint('review.choose');
  if (!open) return null;
  const tick = commit.tickOf(file, hunk);
  return (
    <input
      ref={(input) => {
        if (input) input.indeterminate = tick === 'mixed';
      }}
      type="checkbox"
      tabIndex={-1}
      aria-label={`Commit ${hunk === undefined ? '' : `hunk ${hunk + 1} of `}${file.path}`}
      title={`Include in the commit (${hint})`}
      checked={tick === true}
      disabled={running}
      onChange={() => commit.toggle(file, hunk)}
    />
  );
}
