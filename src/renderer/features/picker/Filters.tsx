import { useState } from 'react';
import type { IndexProgress } from '../../../shared/search.ts';
import { useCall } from '../../bridge/useCall.ts';
import { folderName, withTilde } from '../../ui/format.logic.ts';
import { Spinner } from '../../ui/Marks.tsx';
import { useWindow } from '../window/index.ts';
import { FilterMenu } from './FilterMenu.tsx';
import { PERIODS, type FilterValues } from './filters.logic.ts';
import styles from './Picker.module.css';

interface Props {
  chosen: FilterValues;
  onChange: (chosen: FilterValues) => void;
  indexing: IndexProgress | null;
}

const asChoice = (value: string) => ({ value, label: value });

export function Filters({ chosen, onChange, indexing }: Props) {
  // Gathering the choices reads every thread's row, so it waits until a menu opens.
  const [openCount, setOpenCount] = useState(0);
  const gather = () => setOpenCount(openCount + 1);
  const { projects = [], agents = [] } =
    useCall('search.choices', openCount > 0 ? undefined : null, openCount).value ?? {};
  const userFolder = useWindow((app) => app.user_folder);
  const asProject = (value: string) => ({
    value,
    label: folderName(value),
    detail: withTilde(value, userFolder),
  });
  return (
    <div className={styles.filters}>
      <FilterMenu
        label="Project"
        choices={[{ value: '', label: 'Any project' }, ...projects.map(asProject)]}
        value={chosen.project}
        onOpen={gather}
        onChange={(project) => onChange({ ...chosen, project })}
      />
      <FilterMenu
        label="Agent"
        choices={[{ value: '', label: 'Any agent' }, ...agents.map(asChoice)]}
        value={chosen.agent}
        onOpen={gather}
        onChange={(agent) => onChange({ ...chosen, agent })}
      />
      <FilterMenu
        label="Date"
        choices={[{ value: '', label: 'Any time' }, ...Object.keys(PERIODS).map(asChoice)]}
        value={chosen.period}
        onChange={(period) => onChange({ ...chosen, period })}
      />
      <span className={styles.progress} role="status">
        {indexing && (
          <>
            <Spinner /> Indexing {indexing.done.toLocaleString('en')} of {indexing.total.toLocaleString('en')}
          </>
        )}
      </span>
    </div>
  );
}
