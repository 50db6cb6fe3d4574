// JSON as people write it, with comments and trailing commas. A change touches only the values that differ.
import {
  applyEdits,
  createScanner,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Edit,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { ClewError } from '../../../shared/errors.ts';

type Path = readonly PropertyKey[];
type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const keyOf = (property: Node): unknown => property.children?.[0]?.value;
const endOf = ({ offset, length }: Node) => offset + length;
const isSame = (node: Node, value: unknown) => JSON.stringify(getNodeValue(node)) === JSON.stringify(value);

/** Of two with one name the last counts, as in `JSON.parse`. */
const childOf = ({ type, children = [] }: Node, step: PropertyKey): Node | undefined =>
  type === 'array'
    ? children[Number(step)]
    : children.findLast((each) => keyOf(each) === step)?.children?.[1];

/** A list or an object that a later one of its name hides. */
function hiddenIn(node: Node, only?: string): Node | undefined {
  for (const child of node.type === 'object' ? (node.children ?? []) : []) {
    const value = child.children?.[1];
    const key = String(keyOf(child));
    if (!value?.children || (only !== undefined && key !== only)) continue;
    const hidden = childOf(node, key) === value ? hiddenIn(value) : child;
    if (hidden) return hidden;
  }
  return undefined;
}

export class CommentedJson {
  readonly text: string;
  readonly fields: Fields;
  readonly #name: string;
  readonly #root: Node;

  /** Fails as `damaged`, naming the line. It never quotes the text, which may hold a key. */
  constructor(name: string, text: string) {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    this.#name = name;
    this.text = text;
    if (errors[0]) {
      const fault = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
      const line = this.#lineAt(errors[0].offset);
      throw new ClewError('damaged', `${name} is not valid JSON (line ${line}: ${fault.toLowerCase()}).`);
    }
    if (!root) this.text += `${/[^\n]$/.test(text) ? '\n' : ''}{}\n`;
    this.#root = root ?? { type: 'object', offset: this.text.lastIndexOf('{'), length: 2, children: [] };
    const fields: unknown = getNodeValue(this.#root);
    if (!isFields(fields)) throw new ClewError('damaged', `${name} must hold one object, in braces.`);
    this.fields = fields;
  }

  /** The line of that value, or else of the nearest one around it. */
  lineOf(path: Path): number {
    const node = path.reduce((around, step) => childOf(around, step) ?? around, this.#root);
    return this.#lineAt((node.parent?.type === 'property' ? node.parent : node).offset);
  }

  /** Where, under this key, something is written twice such that the first is lost. */
  repetitionIn(key: string): { key: string; line: number } | undefined {
    const hidden = hiddenIn(this.#root, key);
    return hidden && { key: String(keyOf(hidden)), line: this.#lineAt(hidden.offset) };
  }

  /** The same text, changed to hold these fields. */
  holding(fields: Fields): CommentedJson {
    const edits = this.#nextEdits(this.#root, JSON.parse(JSON.stringify(fields)));
    return edits ? new CommentedJson(this.#name, applyEdits(this.text, edits)).holding(fields) : this;
  }

  /** One step towards `wanted`. The library's own `modify` takes the neighbours' comments with what it removes. */
  #nextEdits(node: Node, wanted: unknown): Edit[] | undefined {
    const children = node.children ?? [];
    if (node.type === 'object' && isFields(wanted)) {
      const gone = children.find((property) => !Object.hasOwn(wanted, String(keyOf(property))));
      if (gone) return this.#removing(gone);
      for (const [key, value] of Object.entries(wanted)) {
        const child = childOf(node, key);
        const edits = child ? this.#nextEdits(child, value) : this.#appending(node, value, key);
        if (edits) return edits;
      }
      return undefined;
    }
    if (isSame(node, wanted)) return undefined;
    if (node.type === 'array' && Array.isArray(wanted)) {
      const gone = children.find((item, index) => !isSame(item, wanted[index]));
      return gone ? this.#removing(gone) : this.#appending(node, wanted[children.length]);
    }
    return [{ offset: node.offset, length: node.length, content: this.#print(wanted, this.#indentOf(node)) }];
  }

  #appending(parent: Node, value: unknown, key?: string): Edit[] {
    const last = parent.children?.at(-1);
    const outer = this.#indentOf(parent);
    const indent = last && this.#indentOf(last) !== outer ? this.#indentOf(last) : `${outer}  `;
    const close = endOf(parent) - 1;
    const end = this.text.slice(0, close).trimEnd().length;
    const beforeClose = this.text.slice(end, close).includes('\n') ? '' : this.#newline + outer;
    const member = (key === undefined ? '' : `${JSON.stringify(key)}: `) + this.#print(value, indent);
    const needsComma = last && this.#commaAfter(last) === undefined;
    return [
      ...(needsComma ? [{ offset: endOf(last), length: 0, content: ',' }] : []),
      { offset: end, length: 0, content: this.#newline + indent + member + beforeClose },
    ];
  }

  #removing(member: Node): Edit[] {
    const previous = member.parent?.children?.findLast(({ offset }) => offset < member.offset);
    const comma = this.#commaAfter(member) ?? (previous && this.#commaAfter(previous));
    const hasLineToItself = /^[ \t]*,?[ \t]*\r?\n/.test(this.text.slice(endOf(member)));
    const offset = hasLineToItself ? this.text.slice(0, member.offset).trimEnd().length : member.offset;
    return [
      ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }]),
      { offset, length: endOf(member) - offset, content: '' },
    ];
  }

  #commaAfter(member: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(member));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  get #newline(): string {
    return this.text.includes('\r\n') ? '\r\n' : '\n';
  }

  #print(value: unknown, indent: string): string {
    return JSON.stringify(value, null, 2).replaceAll('\n', this.#newline + indent);
  }

  #indentOf({ offset }: Node): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  #lineAt(offset: number): number {
    return this.text.slice(0, offset).split('\n').length;
  }
}
