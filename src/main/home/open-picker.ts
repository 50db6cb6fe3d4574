// For a command that only lists or searches. The rest of the home would be a twentieth of its time, just to load.
import { systemClock } from '../../shared/clock.ts';
import { Picker } from '../store/picker/picker.ts';
import type { Environment } from '../store/settings/providers.ts';
import { homePaths } from './paths.ts';

export function openPicker(env: Environment): Picker {
  const { cache, threads } = homePaths(env);
  return new Picker({
    cacheFile: cache,
    threadsFolder: threads,
    clock: systemClock,
    onChange: () => undefined,
  });
}
