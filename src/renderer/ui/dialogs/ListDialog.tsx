import { Search } from 'lucide-react';
import {
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { directionOf } from '../../../shared/direction.ts';
import { Dialog } from './Dialog.tsx';
import { moveSelection } from './list.logic.ts';
import styles from './ListDialog.module.css';

interface Props<Item> {
  title: string;
  items: readonly Item[];
  keyOf: (item: Item) => string;
  row: (item: Item) => ReactNode;
  onPick: (item: Item) => void;
  /** For Shift+Enter, where that does something else with the item. */
  onShiftPick?: (item: Item) => void;
  /** Without it the list itself has the focus, and j and k move too. */
  search?: { query: string; placeholder: string; onChange: (query: string) => void };
  /** The items are those of an earlier query, so Enter waits for the new ones. */
  pending?: boolean;
  /** Shown between the search field and the list. */
  head?: ReactNode;
  initialKey?: string;
  empty?: ReactNode;
  /** Shown beside the list. A click then only selects. */
  preview?: (item: Item) => ReactNode;
  foot?: (item: Item | undefined) => ReactNode;
  onNearEnd?: () => void;
  /** For one item that its preview says all about. The preview then has the focus. */
  hideList?: boolean;
  onSelect?: (item: Item) => void;
  /** Keys that the list does not use. Arrows that a control uses are not passed on. */
  onKey?: (key: string) => void;
}

const NEAR_END_PX = 200;

export function ListDialog<Item>(props: Props<Item>) {
  const { title, items, keyOf, row, onPick, search, pending = false, preview, hideList } = props;
  const listId = useId();
  const waitingEnter = useRef<{ withShift: boolean }>(undefined);
  // By key, so that the selection stays on its item when the list changes under it.
  const [chosenKey, setChosenKey] = useState(props.initialKey);
  const index = Math.max(
    0,
    items.findIndex((item) => keyOf(item) === chosenKey),
  );
  const selected = items[index];
  const selectedId = selected === undefined ? undefined : `${listId}-${index}`;

  const pickSelected = (withShift: boolean) => {
    waitingEnter.current = pending ? { withShift } : undefined;
    if (!pending && selected !== undefined) ((withShift && props.onShiftPick) || onPick)(selected);
  };
  const finishEnter = useEffectEvent(pickSelected);
  useEffect(() => {
    if (!pending && waitingEnter.current) finishEnter(waitingEnter.current.withShift);
  }, [pending]);
  useEffect(() => {
    if (selectedId) document.getElementById(selectedId)?.scrollIntoView({ block: 'nearest' });
  }, [selectedId]);

  const select = (item: Item) => {
    setChosenKey(keyOf(item));
    props.onSelect?.(item);
  };
  const navigate = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = items[moveSelection(event.key, index, items.length, !search) ?? -1];
    if (next === undefined) return;
    event.preventDefault();
    select(next);
  };
  const onDialogKey = (event: KeyboardEvent) => {
    const { key, target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    const isControls = key.startsWith('Arrow') && target instanceof HTMLInputElement;
    if (!ctrlKey && !metaKey && !altKey && !defaultPrevented && !isControls) props.onKey?.(key);
    if (key !== 'Enter' || target instanceof HTMLButtonElement) return;
    event.preventDefault();
    pickSelected(event.shiftKey);
  };
  const focusProps = { 'data-autofocus': true, 'aria-activedescendant': selectedId, onKeyDown: navigate };

  return (
    <Dialog title={title} size={preview ? 'large' : 'medium'} bare={!!search} onKeyDown={onDialogKey}>
      {search && (
        <div className={styles.search}>
          <Search />
          <input
            {...focusProps}
            role="combobox"
            aria-label={title}
            aria-controls={listId}
            aria-expanded={items.length > 0}
            spellCheck={false}
            maxLength={500}
            placeholder={search.placeholder}
            dir={directionOf(search.query)}
            value={search.query}
            onChange={(event) => {
              setChosenKey(undefined);
              search.onChange(event.target.value);
            }}
          />
        </div>
      )}
      {props.head}
      <div
        className={styles.panes}
        data-preview={!!preview}
        data-split={!!preview && !hideList}
        {...(hideList && { 'data-autofocus': true, tabIndex: -1 })}
      >
        <div
          {...(search || hideList ? { tabIndex: -1 } : { ...focusProps, tabIndex: 0 })}
          id={listId}
          className={styles.list}
          role="listbox"
          aria-label={title}
          hidden={items.length === 0 || hideList}
          onMouseDown={(event) => search && event.preventDefault()}
          onScroll={({ currentTarget: list }) => {
            if (list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PX) props.onNearEnd?.();
          }}
        >
          {items.map((item, at) => (
            <div
              key={keyOf(item)}
              id={`${listId}-${at}`}
              className={styles.option}
              role="option"
              aria-selected={at === index}
              onClick={() => (preview ? select(item) : onPick(item))}
            >
              {row(item)}
            </div>
          ))}
        </div>
        {items.length === 0 && <p className={styles.empty}>{!pending && props.empty}</p>}
        {selected !== undefined && preview?.(selected)}
      </div>
      {props.foot?.(selected)}
    </Dialog>
  );
}

interface RowProps {
  icon?: ReactNode;
  label: ReactNode;
  detail?: string;
  /** Shown at the row's far end. */
  children?: ReactNode;
}

export const ListRow = ({ icon, label, detail, children }: RowProps) => (
  <>
    {icon}
    <span className={styles.label} dir={typeof label === 'string' ? directionOf(label) : undefined}>
      {label}
    </span>{' '}
    {detail && <span className={styles.detail}>{detail}</span>} <span className={styles.end}>{children}</span>
  </>
);
