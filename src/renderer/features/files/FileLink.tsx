import type { ReactNode } from 'react';
import { splitAtPaths } from './locations.logic.ts';
import { useFileOpener } from './useFileOpener.ts';

/** Its children become a link to the editor if `to` names a file, and otherwise stay as they are. */
export function FileLink({ to, children }: { to: string; children: ReactNode }) {
  const open = useFileOpener(to);
  if (!open) return children;
  return (
    <a
      href="#"
      title={`Open ${to} in the editor`}
      onClick={(event) => {
        event.preventDefault();
        open();
      }}
    >
      {children}
    </a>
  );
}

export const withFileLinks = (prose: string): ReactNode =>
  splitAtPaths(prose).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <FileLink key={index} to={part}>
        {part}
      </FileLink>
    ),
  );
