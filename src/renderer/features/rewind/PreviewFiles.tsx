import { useState } from 'react';
import { KEPT_REASONS } from '../../../shared/rewind-text.ts';
import type {
  FileVersions,
  KeptBecause,
  KeptFile,
  PlannedChange,
  RewindPreview,
} from '../../../shared/rewind.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Field.tsx';
import { Tag } from '../../ui/Marks.tsx';
import { FetchedDiff, FileFold } from '../diff/index.ts';
import styles from './Rewind.module.css';
import type { RewindForm } from './useRewindForm.ts';

const FILES_AT_A_TIME = 100;
const DIFFS_OPEN_AT_FIRST = 3;

const TAGS: Record<KeptBecause, string> = {
  conflict: 'conflict',
  unsure: 'unsure',
  rename: 'renamed',
  chosen: '',
  merged: 'others’ lines stay',
  others: 'someone else’s',
};

const Diff = ({ versions }: { versions: FileVersions }) => (
  <FetchedDiff {...useCall('rewind.diff', versions)} />
);

const OPPOSITE = { added: 'deleted', modified: 'modified', deleted: 'added' } as const;

/** From the change that is taken back to what that does to the file. */
const reversed = ({ change, added, deleted, versions, ...file }: PlannedChange | KeptFile) => ({
  ...file,
  change: OPPOSITE[change],
  added: deleted,
  deleted: added,
  versions: { ...versions, from: versions.to, to: versions.from },
});

interface SectionProps {
  title: string;
  files: (PlannedChange | KeptFile)[];
  /** Why each path that stays, or partly stays, does so. */
  reasons: Map<string, KeptBecause>;
  form: RewindForm;
  /** A switch shows what the files become, where a rewind shows the work that it takes back. */
  isSwitch?: boolean;
}

function Section({ title, files, reasons, form, isSwitch }: SectionProps) {
  const [shown, setShown] = useState(FILES_AT_A_TIME);
  if (files.length === 0) return null;
  return (
    <div role="group" aria-label={title}>
      <h4>{title}</h4>
      {files.slice(0, shown).map((file, index) => {
        const { path } = file;
        const because = reasons.get(path) ?? ('because' in file ? file.because : undefined);
        const kept = reasons.get(path) === 'rename' || (form.files.get(path) ?? 'because' in file);
        const by = 'by' in file ? file.by : undefined;
        const tag = (because && TAGS[because]) || (by === 'others' ? TAGS.others : '');
        const isLoss = !kept && (by === 'others' || 'because' in file);
        const drawn = isSwitch ? reversed(file) : file;
        return (
          <div key={path} className={styles.file} title={because && KEPT_REASONS[because]}>
            <FileFold
              file={drawn}
              label={kept ? 'Keep' : file.change === 'added' ? 'Remove' : 'Restore'}
              tag={
                tag ? (
                  <Tag tone={isLoss ? 'warning' : undefined}>{tag}</Tag>
                ) : (
                  by === 'command' && <Tag>by a command</Tag>
                )
              }
              startOpen={by !== undefined && index < DIFFS_OPEN_AT_FIRST}
            >
              <Diff versions={drawn.versions} />
            </FileFold>
            <div className={styles.keep}>
              <Checkbox
                aria-label={`Keep ${path}`}
                checked={kept}
                onChange={(wanted) => form.setKept([path], wanted)}
              >
                Keep
              </Checkbox>
            </div>
          </div>
        );
      })}
      {files.length > shown && <Button onClick={() => setShown(shown + FILES_AT_A_TIME)}>Show more</Button>}
    </div>
  );
}

export function PreviewFiles({
  preview,
  form,
  isSwitch,
}: Pick<SectionProps, 'form' | 'isSwitch'> & { preview: RewindPreview }) {
  const reasons = new Map((form.outcome ?? preview).kept.map(({ path, because }) => [path, because]));
  const staying = (...causes: KeptBecause[]) =>
    preview.kept.filter(({ because }) => causes.includes(because));
  const changes = preview.changes.toSorted((a, b) => Number(b.by === 'others') - Number(a.by === 'others'));
  return (
    <>
      <Section
        title="In doubt"
        files={staying('conflict', 'unsure', 'rename')}
        reasons={reasons}
        form={form}
        isSwitch={isSwitch}
      />
      <Section
        title={isSwitch ? 'Changes' : 'Goes back'}
        isSwitch={isSwitch}
        files={changes}
        reasons={reasons}
        form={form}
      />
      {changes.length === 0 && <p>No file {isSwitch ? 'changes' : 'goes back'}.</p>}
      <Section title="Stays" files={staying('others')} reasons={reasons} form={form} />
    </>
  );
}
