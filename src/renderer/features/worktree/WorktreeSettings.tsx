import { useState } from 'react';
import type { WorktreeSettings as Saved } from '../../../shared/worktree.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { Field } from '../../ui/Field.tsx';
import { folderName } from '../../ui/format.logic.ts';
import { Hint } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading } from '../../ui/Setting.tsx';
import { useForm } from '../../ui/useForm.ts';
import { useTurnOptions } from '../thread-view/index.ts';
import styles from './Worktree.module.css';

const textsOf = ({ include = [], setup = '' }: Saved) => ({ include: include.join(', '), setup });

function Form({ project, saved }: { project: string; saved: Saved }) {
  const [stored, setStored] = useState(textsOf(saved));
  const form = useForm(`worktrees ${project}`, stored);
  const texts = form.values;
  const include = texts.include.split(',').flatMap((pattern) => pattern.trim() || []);
  const change: Saved = {
    ...(texts.include !== stored.include && { include }),
    ...(texts.setup !== stored.setup && { setup: texts.setup.trim() || undefined }),
  };
  return (
    <form
      className={styles.settings}
      {...form.savingBy(() =>
        call('worktree.saveSettings', { project, change }).then(() => setStored(texts)),
      )}
    >
      <Field label="Ignored files to copy" placeholder="None" {...form.field('include')} />
      <Hint>
        Patterns as in .gitignore, with commas between: .env, node_modules. Those in .worktreeinclude are
        copied too.
      </Hint>
      <Field label="Set-up command" placeholder="The repository’s" {...form.field('setup')} />
      <Hint>
        It runs in each new worktree before the agent’s first tool. With none here, the one that the
        repository has for Cursor or Codex runs, once you have trusted it.
      </Hint>
      {form.error && <Notice tone="danger">{form.error}</Notice>}
      <Button type="submit" variant="primary" disabled={Object.keys(change).length === 0}>
        Save
      </Button>
    </form>
  );
}

export function WorktreeSettings() {
  const { project } = useTurnOptions();
  const { value, error } = useCall('worktree.settings', project === null ? null : { project });
  if (project === null) return <Hint>These are set for each project. Choose a project first.</Hint>;
  return (
    <>
      <Heading>New worktrees of {folderName(project)}</Heading>
      {error && <Notice tone="danger">{error}</Notice>}
      {value && <Form project={project} saved={value} />}
    </>
  );
}
