import type { CallResult } from '../../bridge/useCall.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Diff } from './Diff.tsx';

export function FetchedDiff({ value, error }: CallResult<string>) {
  if (error !== undefined) return <Notice tone="warning">{error}</Notice>;
  return value !== undefined && <Diff text={value} />;
}
