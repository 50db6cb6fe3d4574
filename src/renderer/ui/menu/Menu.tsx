// A popup menu. It is a modal dialog, so the focus stays in it and then goes back where it was.
import type { LucideIcon } from 'lucide-react';
import { Fragment, useEffect, useState, type KeyboardEvent, type MouseEvent } from 'react';
import { closeDialog, openDialog } from '../dialogs/dialog-store.ts';
import { useDialogClicks } from '../dialogs/useDialogClicks.ts';
import { useModal } from '../dialogs/useModal.ts';
import { toastOnError } from '../toasts/toast-store.ts';
import styles from './Menu.module.css';

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  shortcut?: string;
  destructive?: boolean;
  run: () => unknown;
}

export interface MenuAnchor {
  /** It has `data-menu-open` while the menu shows. The menu opens below it, or above if there is no room. */
  opener: Element;
  /** Where to open instead, for a right click. */
  point?: DOMRect;
}

export interface MenuProps {
  label: string;
  /** A line is drawn between them. An item that does not apply is `false`. */
  sections: (MenuItem | false)[][];
  anchor: MenuAnchor;
}

export const openMenu = (props: MenuProps): void => openDialog(<Menu {...props} />);

/** Arrows wrap round, and a letter goes to the next item that starts with it. */
function moveFocus(event: KeyboardEvent): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('[role="menuitem"]')];
  const index = items.findIndex((item) => item === event.target);
  const following = [...items.slice(index + 1), ...items.slice(0, index + 1)];
  const targets: Partial<Record<string, HTMLElement>> = {
    ArrowDown: following[0],
    ArrowUp: items.at(Math.max(index, 0) - 1),
    Home: items[0],
    End: items.at(-1),
  };
  const key = event.key.toLowerCase();
  const next = targets[event.key] ?? following.find((item) => item.textContent[0]?.toLowerCase() === key);
  if (!next && event.key !== 'Tab') return;
  event.preventDefault();
  if (next) next.focus();
  else closeDialog();
}

function closeOnRightClick(event: MouseEvent): void {
  event.preventDefault();
  if (event.target === event.currentTarget) closeDialog();
}

const Item = ({ label, icon: Icon, shortcut, destructive, run, first }: MenuItem & { first: boolean }) => (
  <button
    type="button"
    role="menuitem"
    tabIndex={-1}
    data-autofocus={first || undefined}
    data-destructive={destructive}
    onPointerMove={({ currentTarget }) => currentTarget.focus()}
    onClick={() => {
      closeDialog();
      toastOnError(run());
    }}
  >
    <Icon />
    <span>{label}</span>
    <kbd aria-hidden>{shortcut}</kbd>
  </button>
);

function Menu({ label, sections, anchor: { opener, point } }: MenuProps) {
  const [{ left, top, width, height }] = useState(() => point ?? opener.getBoundingClientRect());
  useEffect(() => {
    opener.toggleAttribute('data-menu-open');
    return () => opener.removeAttribute('data-menu-open');
  }, [opener]);
  const ref = useModal();
  const clicks = useDialogClicks(closeDialog);
  const shown = sections
    .map((items) => items.filter((item) => item !== false))
    .filter(({ length }) => length > 0);
  return (
    <>
      <div className={styles.anchor} style={{ left, top, width, height }} />
      <dialog
        ref={ref}
        className={styles.menu}
        aria-label={label}
        {...clicks}
        onCancel={closeDialog}
        onContextMenu={closeOnRightClick}
        onKeyDown={moveFocus}
      >
        <div role="menu" aria-label={label}>
          {shown.map((items, section) => (
            <Fragment key={section}>
              {section > 0 && <hr />}
              {items.map((item, index) => (
                <Item key={item.label} {...item} first={section + index === 0} />
              ))}
            </Fragment>
          ))}
        </div>
      </dialog>
    </>
  );
}
