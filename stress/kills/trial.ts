import type { Lane } from './lane.ts';
import type { State } from './observe.ts';

interface Trial {
  input: object;
  /** Resolves once nothing that the killed process started is still changing files. */
  settle?(): Promise<void>;
  /** Returns the thread to go on with. */
  judge(state: State, heard: { acknowledged: unknown[]; finished: boolean }): unknown;
}

/** By the name of the operation. */
export type Trials = Record<string, (lane: Lane) => Promise<Trial>>;
