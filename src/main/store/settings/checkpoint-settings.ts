import { z } from 'zod';
import { CheckpointGigabytes } from '../../../shared/retention.ts';
import type { SettingsStore } from './settings-store.ts';

const CheckpointSettings = z.looseObject({ max_gb: CheckpointGigabytes.default(2) });

export const checkpointSettings = (settings: SettingsStore) =>
  settings.section('checkpoints', CheckpointSettings);
