import type { RepositoryContent } from '../../../shared/approval.ts';
import { Button } from '../../ui/Button.tsx';
import { folderName, revealHidden } from '../../ui/format.logic.ts';
import { Item, Items } from '../../ui/Items.tsx';
import { Setting } from '../../ui/Setting.tsx';
import styles from './Permissions.module.css';

interface Props {
  project: string;
  trusted: RepositoryContent[];
  onRevoke: (what: RepositoryContent) => void;
}

export function TrustedContent({ project, trusted, onRevoke }: Props) {
  const label = `Trusted in ${folderName(project)}`;
  return (
    <>
      <Setting label={<h3>{label}</h3>}>{null}</Setting>
      <Items label={label}>
        {trusted.map((what) => (
          <Item
            key={what.name + what.content}
            actions={<Button onClick={({ detail }) => detail < 2 && onRevoke(what)}>Stop trusting</Button>}
            detail={<code className={styles.trusted}>{revealHidden(what.content)}</code>}
          >
            {revealHidden(what.name)}
          </Item>
        ))}
      </Items>
    </>
  );
}
