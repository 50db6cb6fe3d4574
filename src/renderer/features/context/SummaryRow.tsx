import { ScrollText } from 'lucide-react';
import type { ContextSummary } from '../../../shared/log/context.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Fold } from '../../ui/Fold.tsx';
import { dollars } from '../../ui/format.logic.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Markdown } from '../markdown/index.ts';
import { modelName } from '../models/index.ts';
import styles from './Context.module.css';

export function SummaryRow({ summary }: { summary: ContextSummary }) {
  const { text, error, through_turn, partial, model, usage } = summary;
  if (error !== undefined) {
    return (
      <div className={styles.failed}>
        <Notice tone="warning" title="No summary was written.">
          {error}
        </Notice>
      </div>
    );
  }
  return (
    <div className={styles.summary}>
      <Fold icon={<ScrollText />} label={`Summary up to turn ${through_turn}`}>
        <div className={styles.text}>
          <Markdown text={text} streaming={false} />
          <p className={styles.byline}>
            <span>
              Written by {modelName(model)}
              {usage?.cost_usd ? ` for ${dollars(usage.cost_usd)}` : ''}.
              {partial && ' The oldest turns were more than it could read.'}
            </span>
            <CopyButton label="Copy summary" text={text} />
          </p>
        </div>
      </Fold>
    </div>
  );
}
