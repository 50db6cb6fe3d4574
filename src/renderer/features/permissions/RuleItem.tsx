import type { ReactNode } from 'react';
import type { RuleView } from '../../../shared/permissions.ts';
import { revealHidden } from '../../ui/format.logic.ts';
import { Item } from '../../ui/Items.tsx';
import styles from './Permissions.module.css';
import { VERDICTS } from './RuleForm.tsx';

export const RuleItem = ({ verdict, text, problem, actions }: RuleView & { actions?: ReactNode }) => (
  <Item detail={problem} actions={actions}>
    <div className={styles.rule}>
      <span data-verdict={verdict}>{VERDICTS.find(({ value }) => value === verdict)?.label}</span>{' '}
      <code>{revealHidden(text)}</code>
    </div>
  </Item>
);
