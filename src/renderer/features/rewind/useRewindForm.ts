// The user's choices for one target, and the preview of exactly those.
import { useState } from 'react';
import type { RewindScope } from '../../../shared/log/events.ts';
import type { KeptFile, RewindPreview, RewindRequest, RewindTarget } from '../../../shared/rewind.ts';
import { useCall } from '../../bridge/useCall.ts';

const ALL_SCOPES: RewindScope[] = ['both', 'files', 'chat'];

/** Those that hold work of the thread's, which therefore stays unless it is taken. */
export const doubtful = (preview: RewindPreview | undefined): KeptFile[] =>
  preview?.kept.filter(({ because }) => because === 'conflict' || because === 'unsure') ?? [];

export type RewindForm = ReturnType<typeof useRewindForm>;

export function useRewindForm(id: string, target: RewindTarget, chatOnly: boolean) {
  const [picked, setScope] = useState<RewindScope>();
  const isSwitch = 'branch' in target;
  const chosenScope = chatOnly ? 'chat' : isSwitch && picked === 'files' ? undefined : picked;
  const [exact, setExact] = useState(false);
  const [version, setVersion] = useState(0);
  // By path, whether the user wants it kept. They hold for one target and one mode only.
  const key = JSON.stringify([target, exact]);
  const [choice, setChoice] = useState({ key, files: new Map<string, boolean>() });
  const files = choice.key === key ? choice.files : new Map<string, boolean>();
  const paths = (kept: boolean) => [...files.keys()].filter((path) => files.get(path) === kept);
  const plain = { ...target, exact };
  const chosen = { ...plain, keep: paths(true), take: paths(false) };

  // The rows come from the first, so that none moves when it is ticked.
  const needsPreview = chosenScope !== 'chat' || 'undo' in target;
  const base = useCall('rewind.preview', needsPreview ? { id, request: plain } : null, version);
  const refined = useCall(
    'rewind.preview',
    needsPreview && files.size > 0 ? { id, request: chosen } : null,
    version,
  );
  const preview = base.pending ? undefined : base.value;
  const latest = files.size > 0 ? refined : base;
  const outcome = latest.pending ? undefined : latest.value;
  const scope = chosenScope ?? preview?.scope ?? 'both';

  const canRun = chosenScope === 'chat' || (outcome && (scope === 'chat' || !outcome.busy));
  const request: RewindRequest | undefined = canRun
    ? { ...chosen, scope, previewed: outcome?.digests }
    : undefined;
  return {
    scope,
    scopes: chatOnly ? (['chat'] as const) : (preview?.scopes ?? ALL_SCOPES),
    setScope,
    exact,
    setExact,
    preview,
    outcome,
    error: needsPreview && !latest.pending ? latest.error : undefined,
    /** Undefined until what it would do is on screen. */
    request,
    files,
    setKept: (changed: string[], kept: boolean) =>
      setChoice({ key, files: new Map([...files, ...changed.map((path) => [path, kept] as const)]) }),
    refresh: () => setVersion(version + 1),
  };
}
