// An Office or OpenDocument file as the XML parts that are zipped in it.
import { posix } from 'node:path';
import { DOMParser, onErrorStopParsing, XMLSerializer, type Element, type Node } from '@xmldom/xmldom';
import { unzipSync, zipSync, type Unzipped } from 'fflate';
import { decodeText } from '../../../disk/text.ts';

export interface Relation {
  id: string;
  /** The last word of its type, such as `header`. */
  type: string;
  path: string;
}

export const parseXml = (xml: string): Element | undefined =>
  new DOMParser({ onError: onErrorStopParsing, locator: false }).parseFromString(xml, 'text/xml')
    .documentElement ?? undefined;

export class Package {
  readonly #files: Unzipped;
  readonly #opened = new Map<string, Element>();

  constructor(bytes: Uint8Array) {
    this.#files = unzipSync(bytes);
  }

  /** The root of a part. Changes to it are kept. */
  part(path: string | undefined): Element | undefined {
    const bytes = path === undefined ? undefined : this.#files[path];
    if (path === undefined || !bytes) return undefined;
    const root = this.#opened.get(path) ?? parseXml(decodeText(bytes));
    if (root) this.#opened.set(path, root);
    return root;
  }

  /** What a part of an Office file refers to. The package's own path is empty. */
  relations(path: string): Relation[] {
    const { dir, base } = posix.parse(path);
    return all(this.part(posix.join(dir, '_rels', `${base}.rels`)), 'Relationship').map((relation) => ({
      id: attribute(relation, 'Id'),
      type: posix.basename(attribute(relation, 'Type')),
      path: posix.resolve('/', dir, attribute(relation, 'Target')).slice(1),
    }));
  }

  related(path: string, ...types: string[]): string[] {
    return this.relations(path).flatMap((relation) => (types.includes(relation.type) ? relation.path : []));
  }

  toBytes(): Uint8Array {
    for (const [path, root] of this.#opened)
      this.#files[path] = Buffer.from(new XMLSerializer().serializeToString(root));
    return zipSync(this.#files, { level: 0 });
  }
}

/** Names are matched without their prefix, which each program chooses for itself. */
export const all = (root: Element | undefined, name: string): Element[] =>
  root ? [...root.getElementsByTagNameNS('*', name)] : [];

export const child = (parent: Element | undefined, name: string): Element | undefined =>
  [...(parent?.children ?? [])].find(({ localName }) => localName === name);

export const attribute = (element: Element | undefined, name: string): string =>
  [...(element?.attributes ?? [])].findLast(({ localName }) => localName === name)?.value ?? '';

/** A new element in the namespace of `like`. */
export function create(like: Element, name: string, ...children: (Node | string)[]): Element {
  const { ownerDocument: document, namespaceURI, prefix } = like;
  if (!document) throw new TypeError('The element is in no document.');
  const element = document.createElementNS(namespaceURI, prefix ? `${prefix}:${name}` : name);
  for (const node of children)
    element.appendChild(typeof node === 'string' ? document.createTextNode(node) : node);
  return element;
}

export const before = (node: Node, added: Node) => node.parentNode?.insertBefore(added, node);
export const after = (node: Node, added: Node) => node.parentNode?.insertBefore(added, node.nextSibling);
export const prepend = (node: Node, added: Node) => node.insertBefore(added, node.firstChild);
export const remove = (node: Node) => node.parentNode?.removeChild(node);

/** Leaves what is in `content` in the place of `wrapper`. */
export function unwrap(wrapper: Node, content: Node = wrapper): void {
  while (content.firstChild) before(wrapper, content.firstChild);
  remove(wrapper);
}
