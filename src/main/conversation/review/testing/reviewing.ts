// Short ways for a test to look at changes and act on them.
import { commit, revert } from '../act.ts';
import { diffsOf, listChanges } from '../review.ts';

export const numbered = (count, edits = {}, ending = '\n') =>
  Array.from({ length: count }, (_, at) => `${edits[at + 1] ?? `line ${at + 1}`}${ending}`).join('');

export function reviewing(world, id, scope) {
  const request = { id, scope: typeof scope === 'string' ? { kind: scope } : scope };
  const list = () => listChanges(world.core, request);
  const file = async (path) => (await list()).files.find((listed) => listed.path === path);
  /** `chosen` has each path's hunks, or true for all of it. */
  async function select(chosen) {
    const { files } = await list();
    return Object.entries(chosen).map(([path, hunks]) => ({
      sides: files.find((listed) => listed.path === path).sides,
      hunks: hunks === true ? undefined : hunks,
    }));
  }
  const diff = async (path) =>
    (await diffsOf(world.core, { ...request, files: [(await file(path)).sides] }))[0];
  return {
    request,
    list,
    file,
    select,
    diff,
    paths: async () => (await list()).files.map(({ path }) => path),
    /** The changed lines, hunk by hunk. */
    changed: async (path) =>
      (await diff(path)).hunks.map(({ lines }) =>
        lines.flatMap(({ kind, text }) => (kind === 'same' ? [] : (kind === 'added' ? '+' : '-') + text)),
      ),
    revert: async (chosen) => revert(world.core, { ...request, selections: await select(chosen) }),
    commit: async (chosen, message = 'Chosen') =>
      commit(world.core, { ...request, selections: await select(chosen), message }),
  };
}
