import type { StoredRule } from '../../../shared/ipc/permission-calls.ts';
import { Button } from '../../ui/Button.tsx';
import { Input, SegmentedControl } from '../../ui/Field.tsx';
import { Hint } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useForm } from '../../ui/useForm.ts';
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
  const { scope, verdict, text } = initial;
  const form = useForm(`rule ${scope} ${verdict} ${text}`, { verdict, text }, onCancel);
  const chosen = VERDICTS.find(({ value }) => value === form.values.verdict)?.value;
  const rule = { scope, verdict: chosen ?? verdict, text: form.values.text };
  return (
    <form className={styles.form} {...form.savingBy(() => onSave(rule))}>
      <div className={styles.fields}>
        <SegmentedControl
          label="What the rule does"
          choices={VERDICTS}
          value={rule.verdict}
          onChange={(value) => form.set('verdict', value)}
        />
        <Input autoFocus aria-label="Rule" placeholder="Bash(npm test:*)" {...form.field('text')} />
        <Button variant="quiet" onClick={form.cancel}>
          Cancel
        </Button>
        <Button type="submit" variant="primary" disabled={rule.text.trim() === ''}>
          Save
        </Button>
      </div>
      {form.error && <Notice tone="danger">{form.error}</Notice>}
      <Hint>Also Read(./secrets/**), Edit(docs/**), WebFetch(domain:example.com) or mcp__server__tool.</Hint>
    </form>
  );
}
