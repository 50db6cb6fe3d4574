// Finds import cycles between the files of src/, and between folders that lie side by side.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importsOf, isTest } from './imports.mjs';

/** @typedef {Map<string, Set<string>>} Graph */

/**
 * The two sibling folders that an import crosses between, if it does.
 * @param {string} from
 * @param {string} to
 * @returns {[string, string] | undefined}
 */
function foldersCrossed(from, to) {
  const [own, other] = [from.split('/').slice(0, -1), to.split('/').slice(0, -1)];
  const depth = own.findIndex((name, index) => name !== other[index]);
  if (depth === -1 || depth === other.length) return undefined;
  return [`${own.slice(0, depth + 1).join('/')}/`, `${other.slice(0, depth + 1).join('/')}/`];
}

/**
 * @param {string} from
 * @param {string} to
 * @returns {[string, string][]}
 */
function edgesOf(from, to) {
  const folders = foldersCrossed(from, to);
  return folders ? [[from, to], folders] : [[from, to]];
}

/**
 * Its nodes are files, and folders (which end in a slash).
 * @param {string} root
 */
export function readGraph(root) {
  /** @type {Graph} */
  const graph = new Map();
  const files = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .map((name) => `src/${name.replaceAll('\\', '/')}`)
    .filter((path) => /\.tsx?$/.test(path) && !isTest(path));
  for (const file of files) {
    for (const { target } of importsOf(root, file, readFileSync(join(root, file), 'utf8'))) {
      if (!target?.startsWith('src/')) continue;
      for (const [from, to] of edgesOf(file, target)) graph.set(from, (graph.get(from) ?? new Set()).add(to));
    }
  }
  return graph;
}

/**
 * @param {Graph} graph
 * @param {string} start
 * @param {string} goal
 */
function shortestPath(graph, start, goal) {
  // A Map's iterator also visits what is added meanwhile, which makes this a breadth-first search.
  const paths = new Map([[start, [start]]]);
  for (const [node, path] of paths) {
    if (node === goal) return path;
    for (const next of graph.get(node) ?? []) if (!paths.has(next)) paths.set(next, [...path, next]);
  }
  return undefined;
}

/**
 * The cycle that an import closes, from the importer round to itself.
 * @param {Graph} graph
 * @param {string} file
 * @param {string} target
 */
export function cycleThrough(graph, file, target) {
  for (const [from, to] of edgesOf(file, target)) {
    const wayBack = shortestPath(graph, to, from);
    if (wayBack) return [from, ...wayBack];
  }
  return undefined;
}
