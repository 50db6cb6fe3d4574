import { countOf } from '../../../shared/text.ts';

/** What a rewind did, and what that did to files. */
export function withFiles(summary: string, restored: number, removed: number): string {
  const parts = [
    restored > 0 && `${countOf(restored, 'file')} restored`,
    removed > 0 && `${countOf(removed, 'file')} removed`,
  ].filter(Boolean);
  return parts.length > 0 ? `${summary} · ${parts.join(', ')}` : summary;
}
