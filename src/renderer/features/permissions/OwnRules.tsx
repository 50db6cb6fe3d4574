import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { StoredRule } from '../../../shared/ipc/permission-calls.ts';
import type { RuleScope, RuleView } from '../../../shared/permissions.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Item, Items } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Setting } from '../../ui/Setting.tsx';
import { RuleForm } from './RuleForm.tsx';
import { RuleItem } from './RuleItem.tsx';

interface Props {
  label: string;
  scope: RuleScope;
  rules: RuleView[];
  change: (change: { add?: StoredRule; remove?: StoredRule }) => Promise<unknown>;
}

const keyOf = ({ verdict, text }: RuleView) => `${verdict} ${text}`;

/** The rules that Clew keeps in one scope, which can be edited. */
export function OwnRules({ label, scope, rules, change }: Props) {
  const [editing, setEditing] = useState<string>();
  const { error, run } = useSubmit();
  const close = () => setEditing(undefined);
  const form = (remove?: StoredRule) => (
    <RuleForm
      initial={remove ?? { scope, verdict: 'allow', text: '' }}
      onSave={(add) => change({ add, remove }).then(close)}
      onCancel={close}
    />
  );
  return (
    <>
      <Setting label={<h3>{label}</h3>}>
        <Button icon={Plus} aria-label={`Add a rule: ${label}`} onClick={() => setEditing('new')}>
          Add a rule
        </Button>
      </Setting>
      {error && <Notice tone="danger">{error}</Notice>}
      <Items label={label}>
        {editing === 'new' && <Item>{form()}</Item>}
        {rules.map((rule) => {
          const stored = { scope, verdict: rule.verdict, text: rule.text };
          if (editing === keyOf(rule)) return <Item key={keyOf(rule)}>{form(stored)}</Item>;
          const actions = (
            <>
              <IconButton label={`Edit ${rule.text}`} icon={Pencil} onClick={() => setEditing(keyOf(rule))} />
              <IconButton
                label={`Remove ${rule.text}`}
                icon={Trash2}
                onClick={() => run(() => change({ remove: stored }))}
              />
            </>
          );
          return <RuleItem key={keyOf(rule)} {...rule} actions={actions} />;
        })}
      </Items>
    </>
  );
}
