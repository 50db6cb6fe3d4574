// The files of one scope, and the diffs of those that are near the screen.
import { messageOf, toFailure, type Failure } from '../../../../shared/errors.ts';
import { unpack } from '../../../../shared/ipc/call.ts';
import type { FileDiff, Review, ReviewFile, ReviewScope } from '../../../../shared/review.ts';
import { call } from '../../../bridge/client.ts';
import { coalesce } from '../../../bridge/coalesce.ts';
import { MOST_LINES_ABOVE, numberLines, SyntaxColors } from '../../diff/index.ts';
import { Store } from '../../thread-view/index.ts';
import { expandedIn, gapsOf, type Gap } from './gaps.logic.ts';
import type { Body, NoLines } from './rows.logic.ts';

export interface ChangesState {
  /** Null until it has first been listed. It stays while a later listing fails. */
  review: Review | null;
  failure: Failure | null;
  /** A file that has changed is another object, so a body is always that of the very file that it is drawn for. */
  bodies: ReadonlyMap<ReviewFile, Body | NoLines>;
}

/** A file with more changed lines is read only on request. */
const LONG_DIFF = 20_000;
const FILES_AT_A_TIME = 25;
const LINES_AT_A_TIME = 3000;

export class ChangesStore extends Store<ChangesState> {
  /** What every call about these changes begins with. */
  readonly target: { id: string; scope: ReviewScope };
  /** Lists the files again. What is on screen changes in one step, once its new diffs are there too. */
  readonly refresh = coalesce(() => this.#list());
  /** Reads the diffs that are wanted and missing. */
  readonly load = coalesce(() => this.#loadWanted());
  readonly #wanted: () => Set<string>;
  readonly #expanded = new Map<string, Gap[]>();
  readonly #longShown = new Set<string>();

  /** `wanted` gives the paths whose diffs are needed now, the most urgent first. */
  constructor(id: string, scope: ReviewScope, wanted: () => Set<string>) {
    super({ review: null, failure: null, bodies: new Map() });
    this.target = { id, scope };
    this.#wanted = wanted;
  }

  bodyOf(file: ReviewFile): Body | NoLines {
    return this.state.bodies.get(file) ?? { why: this.#isHeldBack(file) ? 'long' : 'pending' };
  }

  /** Reads a diff that is very long, or that could not be read before. */
  read(file: ReviewFile): void {
    this.#longShown.add(file.path);
    this.set({ bodies: new Map([...this.state.bodies].filter(([other]) => other !== file)) });
  }

  async expand(file: ReviewFile, lines: Gap[]): Promise<void> {
    const body = this.bodyOf(file);
    if ('why' in body) return;
    const expanded = [...(this.#expanded.get(file.path) ?? []), ...lines];
    this.#expanded.set(file.path, expanded);
    const context = await this.#contextOf(file, body.diff);
    if (this.#expanded.get(file.path) === expanded) this.#keep([[file, { ...body, context }]]);
  }

  /** Frees the diffs that are far from the screen. */
  trim(): void {
    const wanted = this.#wanted();
    this.set({ bodies: new Map([...this.state.bodies].filter(([{ path }]) => wanted.has(path))) });
  }

  #isHeldBack({ path, added, deleted }: ReviewFile): boolean {
    return added + deleted > LONG_DIFF && !this.#longShown.has(path);
  }

  #missing(files: ReviewFile[]): ReviewFile[] {
    const byPath = new Map(files.map((file) => [file.path, file]));
    return [...this.#wanted()]
      .flatMap((path) => byPath.get(path) ?? [])
      .filter((file) => !this.state.bodies.has(file) && !this.#isHeldBack(file));
  }

  async #list(): Promise<void> {
    try {
      const listed = unpack(await call('review.list', this.target));
      const known = new Map(this.state.review?.files.map((file) => [JSON.stringify(file), file]));
      const files = listed.files.map((file) => known.get(JSON.stringify(file)) ?? file);
      const missing = this.#missing(files);
      const fetched = [];
      while (missing.length > 0) fetched.push(...(await this.#fetch(takeBatch(missing))));
      this.#keep(fetched, { review: { ...listed, files }, failure: null });
    } catch (error) {
      const failure = toFailure(error);
      this.set(failure.code === 'unavailable' ? { failure, review: null } : { failure });
    }
  }

  async #loadWanted(): Promise<void> {
    const batch = takeBatch(this.#missing(this.state.review?.files ?? []));
    if (batch.length === 0) return;
    const fetched = await this.#fetch(batch);
    this.#keep(fetched);
    // The usual cause is that the file has changed since it was listed.
    if (fetched.some(([, body]) => 'why' in body)) await this.refresh();
    void this.load();
  }

  #keep(fetched: [ReviewFile, Body | NoLines][], change: Partial<ChangesState> = {}): void {
    const listed = new Set((change.review ?? this.state.review)?.files);
    const bodies = new Map([...this.state.bodies, ...fetched].filter(([file]) => listed.has(file)));
    this.set({ ...change, bodies });
  }

  async #fetch(files: ReviewFile[]): Promise<[ReviewFile, Body | NoLines][]> {
    try {
      const diffs = unpack(
        await call('review.diffs', { ...this.target, files: files.map(({ sides }) => sides) }),
      );
      return await Promise.all(
        files.map(async (file, index) => [file, await this.#bodyFrom(file, diffs[index])]),
      );
    } catch (error) {
      // One file that cannot be read must not hide the others.
      if (files.length > 1) return (await Promise.all(files.map((file) => this.#fetch([file])))).flat();
      return files.map((file) => [file, { why: 'failed', message: messageOf(error) }]);
    }
  }

  async #bodyFrom(file: ReviewFile, diff: FileDiff | undefined): Promise<Body> {
    if (!diff) throw new Error('Its diff is missing.');
    return {
      diff,
      hunks: diff.hunks.map(numberLines),
      context: await this.#contextOf(file, diff),
      colors: new SyntaxColors(file.path, () =>
        this.#lines(file, 1, Math.min(diff.line_count, MOST_LINES_ABOVE)),
      ),
    };
  }

  async #contextOf(file: ReviewFile, diff: FileDiff): Promise<Body['context']> {
    const expanded = this.#expanded.get(file.path);
    if (!expanded) return [];
    const read = async (part: Gap) => {
      const texts = await this.#lines(file, part.new, part.count);
      return numberLines({
        old_start: part.old,
        new_start: part.new,
        lines: texts.map((text) => ({ kind: 'same', text })),
      });
    };
    return Promise.all(gapsOf(diff).map((gap) => Promise.all(expandedIn(gap, expanded).map(read))));
  }

  #lines({ sides }: ReviewFile, first: number, count: number): Promise<string[]> {
    return call('review.lines', { ...this.target, sides, first, last: first + count - 1 });
  }
}

/** Takes as many files from the front as can be received without holding up a frame, and at least one. */
function takeBatch(files: ReviewFile[]): ReviewFile[] {
  let lines = 0;
  const over = files.findIndex(({ added, deleted }) => (lines += added + deleted) > LINES_AT_A_TIME);
  return files.splice(0, Math.min(over < 0 ? files.length : Math.max(over, 1), FILES_AT_A_TIME));
}
