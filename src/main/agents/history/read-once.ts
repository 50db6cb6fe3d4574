import type { Entry } from '../../../shared/thread.ts';
import type { ThreadEvents } from './thread-events.ts';

/**
 * For one attempt, during which the log only grows. Each request walks back from the end of the thread, and
 * reads from disk only what the last walk did not pass.
 */
export function readOnce(thread: ThreadEvents): ThreadEvents {
  let passed: Entry[] = [];

  function* newestFirst(known: Entry[]): Generator<Entry> {
    for (const entry of thread.before(Infinity)) {
      if (entry.seq === known[0]?.seq) break;
      yield entry;
    }
    yield* known;
    const oldest = known.at(-1);
    if (oldest) yield* thread.before(oldest.seq);
  }

  return {
    get summary() {
      return thread.summary;
    },
    at: (seq) => thread.at(seq),
    prompt: (turn) => thread.prompt(turn),
    *before(seq, kinds) {
      if (kinds || seq !== Infinity) {
        yield* thread.before(seq, kinds);
        return;
      }
      const walk = newestFirst(passed);
      passed = [];
      for (const entry of walk) {
        passed.push(entry);
        yield entry;
      }
    },
  };
}
