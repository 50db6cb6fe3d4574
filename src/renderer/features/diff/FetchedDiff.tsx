import type { Answer } from '../../bridge/useCall.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Diff } from './Diff.tsx';

export function FetchedDiff({ value, error }: Answer<string>) {
  if (error !== undefined) return <Notice tone="warning">{error}</Notice>;
  return value !== undefined && <Diff text={value} />;
}
