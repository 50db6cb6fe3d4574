// The answers that also settle questions to come. Each says exactly what it would allow.
import { useState } from 'react';
import type { Decision, Offers } from '../../../shared/approval.ts';
import { Button } from '../../ui/Button.tsx';
import { revealHidden } from '../../ui/format.logic.ts';
import { Shortcut, useCommands } from '../commands/index.ts';
import styles from './ApprovalCard.module.css';

const MODE_OFFERS = {
  accept_edits: {
    label: 'Switch to Accept edits',
    title: 'Edits in this thread go ahead, and can be rewound',
  },
  auto: {
    label: 'Switch to Auto',
    title: 'Edits in this thread go ahead, and its commands run in a sandbox',
  },
};

export function LastingAnswers({ offers, answer }: { offers: Offers; answer: (decision: Decision) => void }) {
  const commands = useCommands();
  const [showsTrust, setShowsTrust] = useState(false);
  const { thread, rules, mode, trust } = offers;
  if (!thread && rules.length === 0 && !mode && !trust) return null;
  return (
    <>
      <div className={styles.lasting}>
        {rules.length > 0 && (
          <Button onClick={() => answer({ choice: 'always' })}>
            Always, in this project:{' '}
            {rules.map((rule) => (
              <code key={rule}>{revealHidden(rule)}</code>
            ))}{' '}
            <Shortcut id="approval.always" />
          </Button>
        )}
        {mode && (
          <Button title={MODE_OFFERS[mode].title} onClick={() => commands.run('approval.mode')}>
            {MODE_OFFERS[mode].label}
          </Button>
        )}
        {thread && (
          <Button title="Exactly this, in this project" onClick={() => answer({ choice: 'thread' })}>
            Allow for this thread
          </Button>
        )}
        {trust && (
          <Button aria-expanded={showsTrust} onClick={() => setShowsTrust(!showsTrust)}>
            The repository’s rules allow this…
          </Button>
        )}
      </div>
      {trust && showsTrust && (
        <>
          <pre tabIndex={0} aria-label={trust.source}>
            {revealHidden(trust.content)}
          </pre>
          <div className={styles.answers}>
            <Button onClick={() => answer({ choice: 'trust' })}>Trust these rules, and allow</Button>
          </div>
        </>
      )}
    </>
  );
}
