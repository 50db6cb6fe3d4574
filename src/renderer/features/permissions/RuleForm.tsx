import { useState } from 'react';
import type { StoredRule } from '../../../shared/ipc/permission-calls.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Input, SegmentedControl } from '../../ui/Field.tsx';
import { Hint } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import styles from './Permissions.module.css';

export const VERDICTS = [
  { value: 'allow', label: 'Allow' },
  { value: 'ask', label: 'Ask' },
  { value: 'deny', label: 'Deny' },
] as const;

interface Props {
  initial: StoredRule;
  onSave: (rule: StoredRule) => Promise<unknown>;
  onCancel: () => void;
}

export function RuleForm({ initial, onSave, onCancel }: Props) {
  const [rule, setRule] = useState(initial);
  const { error, submit } = useSubmit();
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        submit(() => onSave(rule));
      }}
      onKeyDown={(event) => {
        if (event.key !== 'Escape') return;
        // It closes the form, and not all of Settings.
        event.preventDefault();
        event.stopPropagation();
        onCancel();
      }}
    >
      <div className={styles.fields}>
        <SegmentedControl
          label="What the rule does"
          choices={VERDICTS}
          value={rule.verdict}
          onChange={(verdict) => setRule({ ...rule, verdict })}
        />
        <Input
          autoFocus
          aria-label="Rule"
          placeholder="Bash(npm test:*)"
          value={rule.text}
          onChange={(text) => setRule({ ...rule, text })}
        />
        <Button variant="quiet" onClick={onCancel}>
          Cancel
        </Button>
        <Button type="submit" variant="primary" disabled={rule.text.trim() === ''}>
          Save
        </Button>
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
      <Hint>Also Read(./secrets/**), Edit(docs/**), WebFetch(domain:example.com) or mcp__server__tool.</Hint>
    </form>
  );
}
