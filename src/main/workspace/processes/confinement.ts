// A sandbox as whoever runs a command sees it. It is built in workspace/sandbox.
import type { Environment } from '../../store/settings/providers.ts';

export interface Invocation {
  program: string;
  args: string[];
  cwd: string;
  env: Environment;
}

export interface ConfinementHooks {
  /** The program waits for the user until `answered` settles. That time does not count towards its limit. */
  onQuestion: (answered: Promise<unknown>) => void;
  /** A sentence for the program's output, such as that a host was refused. */
  onNotice: (text: string) => void;
}

/** What is really started. The program and its children stay in the process group that it leads. */
export interface Confined extends Invocation {
  /** Where the user reaches a port that it listens on. Undefined for a port that cannot be reached. */
  hostPort(port: number): Promise<number | undefined>;
  /** What the end of its output shows to have been blocked, in words for the model. It may ask the user first. */
  explain(command: string, output: string): Promise<string | undefined>;
  /** Must be called once nothing of the program is left, or if it could not be started. */
  release(): void;
}

export interface Confinement {
  /** Rejects if the sandbox cannot be set up, and then nothing may run. */
  confine(invocation: Invocation, hooks: ConfinementHooks): Promise<Confined>;
}
