import { Check, MessageSquare } from 'lucide-react';
import { memo, useId, useLayoutEffect, useRef, useState, type KeyboardEvent } from 'react';
import type { ReviewFile } from '../../../shared/review.ts';
import { moveSelection } from '../../ui/dialogs/list.logic.ts';
import { LineCounts } from '../../ui/Marks.tsx';
import { useSelected } from '../thread-view/index.ts';
import { FileName } from './FileName.tsx';
import { useReview } from './hooks.ts';
import { ListWindow } from './model/list-window.ts';
import styles from './Review.module.css';
import { Tick } from './Tick.tsx';
import { WindowedList } from './WindowedList.tsx';

const ROW_HEIGHT = 26;

const Entry = memo(function Entry({ file, id, current }: { file: ReviewFile; id: string; current: boolean }) {
  const { review, shown } = useReview();
  const { draft } = review;
  const viewed = useSelected(draft, () => draft.isViewed(file));
  const commented = useSelected(draft, ({ comments }) => comments.some(({ path }) => path === file.path));
  const pick = () => {
    shown.goToFile(file.path);
    review.focusDiff();
  };
  return (
    <div className={styles.entry} role="row" aria-selected={current}>
      <span role="gridcell">
        <Tick file={file} />
      </span>
      <span id={id} role="gridcell" data-viewed={viewed} onClick={pick}>
        <FileName file={file} />
        {commented && <MessageSquare role="img" aria-label="has comments" />}
        {viewed ? (
          <Check role="img" aria-label="viewed" />
        ) : (
          file.added + file.deleted > 0 && <LineCounts {...file} />
        )}
      </span>
    </div>
  );
});

export function FileList({ files }: { files: ReviewFile[] }) {
  const { review, shown } = useReview();
  const [list] = useState(() => new ListWindow<{ key: string; file: ReviewFile }>(() => ROW_HEIGHT));
  const element = useRef<HTMLDivElement>(null);
  const id = useId();
  // The cursor's file, or once that is scrolled away, the one at the top.
  const currentFile = () =>
    (shown.list.isInView(shown.state.cursor) ? shown.row : shown.list.state.rows[shown.list.state.top])?.file;
  useSelected(shown, currentFile);
  const current = useSelected(shown.list, currentFile);
  const index = current ? files.indexOf(current) : -1;

  useLayoutEffect(() => {
    const earlier = list.state.rows;
    const find = (at: number) => files.findIndex(({ path }) => path === earlier[at]?.key);
    list.setRows(
      files.map((file) => ({ key: file.path, file })),
      { find, placeOf: (at) => Math.min(at, files.length - 1) },
    );
  }, [list, files]);
  useLayoutEffect(
    () => list.reveal(list.state.rows.findIndex(({ key }) => key === current?.path)),
    [list, current?.path],
  );

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = moveSelection(event.key, index, files.length, true);
    if (event.key === 'Enter') review.focusDiff();
    else if (next === null) return;
    else shown.goToFile(files[next]?.path);
    event.preventDefault();
  };

  return (
    <WindowedList
      ref={element}
      list={list}
      kept={index}
      className={styles.files}
      role="grid"
      aria-label="Files"
      aria-activedescendant={index < 0 ? undefined : id + String(index)}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {({ file }, at) => <Entry file={file} id={id + String(at)} current={at === index} />}
    </WindowedList>
  );
}
