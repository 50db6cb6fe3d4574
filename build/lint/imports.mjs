// Reads what a source file imports. Paths are relative to the project's root, with forward slashes.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import ts from 'typescript';

/**
 * @typedef {object} Import
 * @property {string | undefined} target A file's path or a package's name. Undefined if it is computed.
 * @property {number} offset Where the file names it.
 */

/** Tests may import anything. */
export const isTest = (/** @type {string} */ path) => /\.test\.ts$|\/testing\//.test(path);

/** @param {ts.Node} node */
function specifierOf(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isExternalModuleReference(node)) return node.expression;
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) return node.argument.literal;
  if (!ts.isCallExpression(node)) return undefined;
  const loads =
    node.expression.kind === ts.SyntaxKind.ImportKeyword ||
    (ts.isIdentifier(node.expression) && node.expression.text === 'require');
  return loads ? node.arguments[0] : undefined;
}

/**
 * Follows the bundler: a relative path may leave out its extension or `/index.ts`, and may end in a `?query`.
 * @param {string} root
 * @param {string} from
 * @param {string} specifier
 */
function resolve(root, from, specifier) {
  if (!specifier.startsWith('.')) return specifier;
  const path = posix.join(posix.dirname(from), specifier.replace(/\?.*/, ''));
  const stem = path.replace(/\.jsx?$/, '');
  const guesses = [`${stem}.ts`, `${stem}.tsx`, posix.join(path, 'index.ts')];
  return guesses.find((guess) => existsSync(join(root, guess))) ?? path;
}

/**
 * Every kind counts: static, dynamic, type-only, `export … from` and `require`.
 * @param {string} root
 * @param {string} path
 * @param {string} text
 */
export function importsOf(root, path, text) {
  const source = ts.createSourceFile(path, text, ts.ScriptTarget.Latest);
  /** @type {Import[]} */
  const imports = [];
  /** @param {ts.Node} node */
  function visit(node) {
    const specifier = specifierOf(node);
    if (specifier) {
      const target = ts.isStringLiteralLike(specifier) ? resolve(root, path, specifier.text) : undefined;
      imports.push({ target, offset: specifier.getStart(source) });
    }
    ts.forEachChild(node, visit);
  }
  visit(source);
  return imports;
}
