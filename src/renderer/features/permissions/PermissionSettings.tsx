import { Fragment, useState } from 'react';
import type { RuleSourceView } from '../../../shared/permissions.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { folderName, withTilde } from '../../ui/format.logic.ts';
import { Hint, Items } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Setting } from '../../ui/Setting.tsx';
import { useTurnOptions } from '../thread-view/index.ts';
import { useWindow } from '../window/index.ts';
import { OwnRules } from './OwnRules.tsx';
import { RuleItem } from './RuleItem.tsx';
import { TrustedContent } from './TrustedContent.tsx';

interface ClaudeRulesProps {
  source: RuleSourceView;
  onTrust: (trust: NonNullable<RuleSourceView['trust']>) => void;
}

function ClaudeRules({ source: { path, rules, trust }, onTrust }: ClaudeRulesProps) {
  const shown = withTilde(
    path,
    useWindow((app) => app.user_folder),
  );
  const untrusted = trust?.trusted === false ? 'Not followed until you trust these rules.' : null;
  return (
    <>
      <Setting
        label={
          <>
            <h3>From Claude Code</h3>
            <Hint>{shown}</Hint>
          </>
        }
      >
        {trust && (
          <Button onClick={({ detail }) => detail < 2 && onTrust(trust)}>
            {trust.trusted ? 'Stop trusting' : 'Trust its allow rules'}
          </Button>
        )}
      </Setting>
      <Items label={shown}>
        {rules.map((rule, index) => (
          <RuleItem
            key={index}
            {...rule}
            problem={rule.problem ?? (rule.verdict === 'allow' ? untrusted : null)}
          />
        ))}
      </Items>
    </>
  );
}

export function PermissionSettings() {
  const { project } = useTurnOptions();
  const [version, setVersion] = useState(0);
  const { value: sources = [], error: unreadable } = useCall('permissions.list', { project }, version);
  const { value: trusted = [] } = useCall(
    'permissions.trusted',
    project === null ? null : { project },
    version,
  );
  const { error = unreadable, submit } = useSubmit();
  const reload = () => setVersion((last) => last + 1);
  const onTrust: ClaudeRulesProps['onTrust'] = ({ trusted, ...content }) => {
    if (project !== null)
      submit(() => call('permissions.trust', { project, content, trusted: !trusted }).then(reload));
  };
  return (
    <>
      <Hint>
        Rules say what an agent may do without asking, and what it may never do. Deny beats ask, and ask beats
        allow.
      </Hint>
      {error && <Notice tone="danger">{error}</Notice>}
      {sources.map((source) => (
        <Fragment key={source.path}>
          {source.scope !== null ? (
            <OwnRules
              label={source.scope === 'user' ? 'In every project' : `In ${folderName(project ?? '')}`}
              scope={source.scope}
              rules={source.rules}
              change={(change) => call('permissions.change', { project, ...change }).then(reload)}
            />
          ) : (
            source.rules.length > 0 && <ClaudeRules source={source} onTrust={onTrust} />
          )}
          {source.problem && <Notice tone="warning">{source.problem}</Notice>}
        </Fragment>
      ))}
      {project !== null && trusted.length > 0 && (
        <TrustedContent
          project={project}
          trusted={trusted}
          onRevoke={(what) => onTrust({ ...what, trusted: true })}
        />
      )}
    </>
  );
}
