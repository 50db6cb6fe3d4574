import { messageOf } from '../../shared/errors.ts';

export interface Finding {
  path: string;
  message: string;
}

/** What the doctor looked at, what it put right, and what is left for a person. */
export class Findings {
  readonly checked = { threads: 0, blobs: 0, checkpoint_stores: 0 };
  readonly repaired: Finding[] = [];
  readonly problems: Finding[] = [];

  /** A check that fails is a problem with that path, and does not stop the next. */
  async examine(path: string, check: () => unknown): Promise<void> {
    try {
      await check();
    } catch (error) {
      const message = messageOf(error);
      if (!this.problems.some((known) => known.path === path && known.message === message))
        this.problems.push({ path, message });
    }
  }
}
