// A reply as the window and the exports draw it. Every string in it is plain text.

export interface Maths {
  type: 'maths';
  tex: string;
  /** With its delimiters. */
  source: string;
  display: boolean;
}

export interface Link {
  type: 'link' | 'image';
  href: string;
  children: Inline[];
}

export type Inline =
  | string
  | Maths
  | Link
  | { type: 'code'; text: string }
  | { type: 'em' | 'strong' | 'del'; children: Inline[] };

export interface Item {
  /** As written, such as `-` or `07)`. */
  marker: string;
  checked: boolean | undefined;
  blocks: Block[];
}

export interface List {
  type: 'list';
  ordered: boolean;
  items: Item[];
}

export interface Table {
  type: 'table';
  align: ('left' | 'center' | 'right' | undefined)[];
  header: Inline[][];
  /** A row may have fewer cells than the header, and never more. */
  rows: Inline[][][];
}

export interface Code {
  type: 'code';
  /** All that follows the opening fence, and its first word in lower case. */
  info: string;
  language: string;
  text: string;
  /** Whether more of it may still arrive. */
  growing: boolean;
}

export type Block =
  | List
  | Table
  | Code
  | { type: 'paragraph'; children: Inline[] }
  | { type: 'heading'; depth: number; children: Inline[] }
  | { type: 'quote'; blocks: Block[] }
  /** Shown as written: lines of HTML, or a formula with no end. */
  | { type: 'verbatim'; text: string }
  | { type: 'rule' };

/** What a text's reading depends on, besides the text. */
export interface Context {
  /** Whether it is the end of a reply that is still streaming. */
  growing: boolean;
  /** The addresses of reference links, by their labels in lower case. */
  references: ReadonlyMap<string, string>;
}
