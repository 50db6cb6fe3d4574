// The ESLint rules that keep src/ in its layers.
import { relative } from 'node:path';
import { cycleThrough, readGraph } from './cycles.mjs';
import { importsOf } from './imports.mjs';
import { checkImport, checkSpawner } from './layers.mjs';

/** An editor keeps ESLint running, so the graph is read again once it is this old. */
const GRAPH_LIFETIME_MS = 30_000;

/**
 * A rule that judges each import of a file.
 * @param {string} root
 * @param {(file: string, target: string | undefined) => string | undefined} findProblem
 * @returns {import('eslint').Rule.RuleModule}
 */
const importRule = (root, findProblem) => ({
  create: ({ filename, sourceCode, report }) => ({
    Program() {
      const file = relative(root, filename).replaceAll('\\', '/');
      for (const { target, offset } of importsOf(root, file, sourceCode.text)) {
        const message = findProblem(file, target);
        if (message) report({ loc: sourceCode.getLocFromIndex(offset), message });
      }
    },
  }),
});

/** @param {string} root The folder that holds src/. */
export function layoutPlugin(root) {
  /** @type {{ graph: import('./cycles.mjs').Graph, readAt: number } | undefined} */
  let cached;
  function graph() {
    if (!cached || Date.now() - cached.readAt > GRAPH_LIFETIME_MS)
      cached = { graph: readGraph(root), readAt: Date.now() };
    return cached.graph;
  }

  return {
    rules: {
      layers: importRule(root, (file, target) =>
        target === undefined ? 'A computed import cannot be checked.' : checkImport(file, target),
      ),
      'one-spawner': importRule(root, (file, target) => target && checkSpawner(file, target)),
      'no-cycles': importRule(root, (file, target) => {
        const cycle = target?.startsWith('src/') ? cycleThrough(graph(), file, target) : undefined;
        return cycle && `Import cycle: ${cycle.join(' → ')}`;
      }),
    },
  };
}
