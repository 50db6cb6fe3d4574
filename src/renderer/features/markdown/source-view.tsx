// Whether a reply is shown as it was written.
import { CodeXml } from 'lucide-react';
import { useState } from 'react';
import { create } from 'zustand';
import { IconButton } from '../../ui/Button.tsx';

/** Each change makes a new object, which overrides the choices made for single replies. */
const useAll = create(() => ({ shown: false }));

export const toggleAllSource = (): void => useAll.setState(({ shown }) => ({ shown: !shown }));

export function useSource(): { shown: boolean; toggle: () => void } {
  const all = useAll();
  const [flipped, setFlipped] = useState<typeof all>();
  return {
    shown: all.shown !== (flipped === all),
    toggle: () => setFlipped(flipped === all ? undefined : all),
  };
}

export const SourceButton = ({ shown, toggle }: ReturnType<typeof useSource>) => (
  <IconButton label="Show source" icon={CodeXml} aria-pressed={shown} onClick={toggle} />
);
