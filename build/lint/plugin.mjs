// The lint rules that keep src/ in its layers.
import { join, relative } from 'node:path';
import { cycleThrough, readGraph } from './cycles.mjs';
import { importsOf } from './imports.mjs';
import { checkImport, checkSpawner } from './layers.mjs';

/** @typedef {Parameters<import('oxlint/plugins-dev').RuleTester['run']>[1]} Rule */

const ROOT = join(import.meta.dirname, '..', '..');

/** An editor keeps the linter running, so the graph is read again once it is this old. */
const GRAPH_LIFETIME_MS = 30_000;

/** @type {{ graph: import('./cycles.mjs').Graph, readAt: number } | undefined} */
let cached;

function graph() {
  if (!cached || Date.now() - cached.readAt > GRAPH_LIFETIME_MS)
    cached = { graph: readGraph(ROOT), readAt: Date.now() };
  return cached.graph;
}

/**
 * A rule that judges each import of a file.
 * @param {(file: string, target: string | undefined) => string | undefined} findProblem
 * @returns {Rule}
 */
const importRule = (findProblem) => ({
  create: (context) => ({
    Program() {
      const { filename, sourceCode } = context;
      const file = relative(ROOT, filename).replaceAll('\\', '/');
      for (const { target, offset } of importsOf(ROOT, file, sourceCode.text)) {
        const message = findProblem(file, target);
        if (message) context.report({ loc: sourceCode.getLocFromIndex(offset), message });
      }
    },
  }),
});

/**
 * A rule that refuses whatever matches a selector.
 * @param {string} selector
 * @param {string} message
 * @returns {Rule}
 */
const syntaxRule = (selector, message) => ({
  create: (context) => ({ [selector]: (node) => context.report({ node, message }) }),
});

export default {
  meta: { name: 'layout' },
  rules: {
    layers: importRule((file, target) =>
      target === undefined ? 'A computed import cannot be checked.' : checkImport(file, target),
    ),
    'one-spawner': importRule((file, target) => target && checkSpawner(file, target)),
    'no-cycles': importRule((file, target) => {
      const cycle = target?.startsWith('src/') ? cycleThrough(graph(), file, target) : undefined;
      return cycle && `Import cycle: ${cycle.join(' → ')}`;
    }),
    'no-module-state': syntaxRule(
      ':matches(Program, ExportNamedDeclaration) > VariableDeclaration[kind=/^(let|var)$/]',
      'No module-level mutable state.',
    ),
    'no-hidden-imports': syntaxRule(
      'Identifier[name=/^(createRequire|getBuiltinModule)$/]',
      'Load modules with `import`, which the layout rules can follow.',
    ),
  },
};
