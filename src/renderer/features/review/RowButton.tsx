import { Undo2, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import type { ReviewFile } from '../../../shared/review.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { useDeliberatePress, useKeyHint, useReview } from './hooks.ts';
import type { Bound } from './keys.logic.ts';

type Props = Omit<ComponentProps<'button'>, 'className'> & { label: string; icon: LucideIcon; action: Bound };

/** A button whose tooltip names the key that does the same. Tab passes over it, as rows come and go with scrolling. */
export function RowButton({ label, action, ...button }: Props) {
  return <IconButton tabIndex={-1} label={label} title={`${label} (${useKeyHint(action)})`} {...button} />;
}

export function RevertButton({ file, hunk }: { file: ReviewFile; hunk?: number }) {
  const { review } = useReview();
  const press = useDeliberatePress(file, () => void review.revert(file, hunk));
  const keys = useKeyHint('review.revertHunk');
  if (hunk === undefined)
    return <RowButton label="Revert file" icon={Undo2} action="review.revertFile" {...press} />;
  return (
    <Button variant="quiet" icon={Undo2} tabIndex={-1} title={`Revert hunk (${keys})`} {...press}>
      Revert hunk
    </Button>
  );
}
