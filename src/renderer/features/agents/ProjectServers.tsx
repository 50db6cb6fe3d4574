import type { ReactNode } from 'react';
import type { McpSite, ProjectServersView } from '../../../shared/agents.ts';
import { call } from '../../bridge/client.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { folderName, revealHidden, withTilde } from '../../ui/format.logic.ts';
import { Hint, Items } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Setting } from '../../ui/Setting.tsx';
import { useWindow } from '../window/index.ts';
import styles from './Agents.module.css';

interface Props {
  site: McpSite;
  found: ProjectServersView;
  /** The servers' rows. */
  children: ReactNode;
}

/** Until they are trusted, it shows all that would run in place of the rows, which leave values out. */
export function ProjectServers({ site, found: { listed, problems }, children }: Props) {
  const userFolder = useWindow((app) => app.user_folder);
  const { error, submit } = useSubmit();
  const isTrusted = listed?.trust === 'trusted';
  const label = `From ${folderName(site?.project ?? '')}`;
  return (
    <>
      {listed && (
        <>
          <Setting
            label={
              <>
                <h3>{label}</h3>
                <Hint>{withTilde(listed.source, userFolder)}</Hint>
              </>
            }
          >
            <Button
              onClick={({ detail }) =>
                detail < 2 && submit(() => call('mcp.trust', { site, content: listed, trusted: !isTrusted }))
              }
            >
              {isTrusted ? 'Stop trusting' : 'Trust these servers'}
            </Button>
          </Setting>
          {isTrusted ? (
            <Items label={label}>{children}</Items>
          ) : (
            <>
              <pre className={styles.untrusted} tabIndex={0}>
                {revealHidden(listed.content)}
              </pre>
              <Hint>Not trusted, so none of this runs. A server can do whatever you can.</Hint>
            </>
          )}
        </>
      )}
      {[...problems, ...(error ? [error] : [])].map((problem) => (
        <Notice key={problem} tone="warning">
          {problem}
        </Notice>
      ))}
    </>
  );
}
