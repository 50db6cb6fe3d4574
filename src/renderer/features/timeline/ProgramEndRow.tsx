import { PictureInPicture2 } from 'lucide-react';
import type { ProgramEnd } from '../../../shared/programs.ts';
import { Fold } from '../../ui/Fold.tsx';
import { elapsed } from '../../ui/format.logic.ts';
import { EndingTag } from '../programs/index.ts';
import styles from './Activity.module.css';
import { Output } from './Output.tsx';

export function ProgramEndRow({ end }: { end: ProgramEnd }) {
  const outcome = (
    <>
      <EndingTag ending={end} /> {end.duration_ms > 0 && elapsed(end.duration_ms)}
    </>
  );
  return (
    <div className={styles.tool}>
      <Fold icon={<PictureInPicture2 />} label="Program ended" target={end.command} outcome={outcome}>
        <Output text={end.output} styles={end.styles} />
      </Fold>
    </div>
  );
}
