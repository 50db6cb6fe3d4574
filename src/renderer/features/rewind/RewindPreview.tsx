import type { RewindPreview as Preview } from '../../../shared/rewind.ts';
import { countOf } from '../../../shared/text.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Field.tsx';
import { Fold } from '../../ui/Fold.tsx';
import { Kbd } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { BranchExcerpt } from './BranchExcerpt.tsx';
import { keyOf, type RewindChoices, type RewindOption } from './choices.ts';
import { PreviewFiles } from './PreviewFiles.tsx';
import styles from './Rewind.module.css';
import { doubtful, type RewindForm } from './useRewindForm.ts';

const NOTICES_AT_MOST = 3;

function describeChat(
  { target, label, branch }: RewindOption,
  resends: boolean,
): [heading: string, effect: string] {
  if ('undo' in target) return [label, 'The chat returns to what it was then.'];
  if ('branch' in target)
    return [`Switch to this branch, from turn ${branch?.from_turn ?? 1}`, 'What it hides stays as a branch.'];
  if (target.step !== undefined)
    return [`Back to before “${label}” in turn ${target.turn}`, 'This step and all after it are hidden.'];
  const prompt = resends ? 'is sent again' : 'returns to the composer';
  return [
    `Back to before turn ${target.turn}`,
    `This turn and later ones are hidden, and its prompt ${prompt}.`,
  ];
}

function describe(option: RewindOption, { scope, exact }: RewindForm, resends: boolean) {
  const [heading, chat] = describeChat(option, resends);
  const files = exact
    ? 'Every file goes back, whoever changed it.'
    : option.branch
      ? 'This thread’s changes become those of the branch.'
      : 'This thread’s changes since then are taken back.';
  const effects = { both: [files, chat], files: [files], chat: [chat, 'Files stay as they are.'] };
  return { heading, effect: effects[scope].join(' ') };
}

/** Flips between taking and keeping all the files in doubt. */
export function toggleDoubtful({ preview, files, setKept }: RewindForm): void {
  const paths = doubtful(preview).map(({ path }) => path);
  if (paths.length > 0)
    setKept(
      paths,
      paths.every((path) => files.get(path) === false),
    );
}

function FileNotices({ preview, form }: { preview: Preview; form: RewindForm }) {
  const inDoubt = doubtful(preview);
  const theirs = preview.changes.filter(({ by }) => by === 'others').length;
  const lost = preview.not_restored.map(({ path, reason }) => `Not restored: ${path}. ${reason}`);
  const takeAll = (
    <Checkbox
      checked={inDoubt.every(({ path }) => form.files.get(path) === false)}
      onChange={() => toggleDoubtful(form)}
    >
      Take back too <Kbd>T</Kbd>
    </Checkbox>
  );
  return (
    <>
      {preview.busy && (
        <Notice tone="warning" actions={<Button onClick={form.refresh}>Check again</Button>}>
          {preview.busy}
        </Notice>
      )}
      {inDoubt.length > 0 && (
        <Notice tone="warning" actions={<div className={styles.keep}>{takeAll}</div>}>
          {countOf(inDoubt.length, 'file')} may hold someone else’s work along with this thread’s.
        </Notice>
      )}
      {theirs > 0 && (
        <Notice tone="warning">This also takes back others’ changes to {countOf(theirs, 'file')}.</Notice>
      )}
      {lost.slice(0, NOTICES_AT_MOST).map((text) => (
        <Notice key={text} tone="info">
          {text}
        </Notice>
      ))}
      {lost.length > NOTICES_AT_MOST && (
        <Fold label={`${lost.length - NOTICES_AT_MOST} more that are not restored`}>
          <p className={styles.lines}>{lost.slice(NOTICES_AT_MOST).join('\n')}</p>
        </Fold>
      )}
    </>
  );
}

interface Props {
  option: RewindOption;
  form: RewindForm;
  choices: RewindChoices;
  /** Why the last try failed. */
  failure: string | undefined;
}

export function RewindPreview({ option, form, choices, failure }: Props) {
  const { target } = option;
  const { scope, preview, error } = form;
  const { heading, effect } = describe(option, form, choices.resend !== undefined);
  const whyChatOnly = option.branch ? null : choices.chatOnly;
  const withFiles = scope !== 'chat';
  const chatOnly = <Button onClick={() => form.setScope('chat')}>Chat only</Button>;
  return (
    <section
      className={styles.preview}
      aria-label="Preview"
      aria-busy={!form.request && !error && !preview?.busy}
    >
      {failure && <Notice tone="danger">{failure}</Notice>}
      {preview?.switched_branch && <Notice tone="warning">{preview.switched_branch}</Notice>}
      <div>
        <h3>{heading}</h3>
        <p>{effect}</p>
      </div>
      {whyChatOnly && <Notice tone="info">{whyChatOnly}</Notice>}
      {withFiles && !preview && !error && <p>Comparing files…</p>}
      {withFiles && error && (
        <Notice tone="warning" actions={chatOnly}>
          {error}
        </Notice>
      )}
      {withFiles && preview && <FileNotices preview={preview} form={form} />}
      {(withFiles || 'undo' in target) &&
        preview?.warnings.map((warning) => (
          <Notice key={warning} tone="info">
            {warning}
          </Notice>
        ))}
      {withFiles && preview && (
        <PreviewFiles key={keyOf(target)} preview={preview} form={form} isSwitch={'branch' in target} />
      )}
      {option.branch && <BranchExcerpt id={choices.thread.id} branch={option.branch.id} seq={option.seq} />}
    </section>
  );
}
