import { Square, SquareCheck } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { directionOfBlock, indentOf } from '../../../shared/markdown/layout.ts';
import { isPicture } from '../../../shared/markdown/pictures.ts';
import type { Block, Inline, Item, List, Table } from '../../../shared/markdown/tree.ts';
import { CodeBlock } from './CodeBlock.tsx';
import { inlines } from './inlines.tsx';
import styles from './Markdown.module.css';
import { PictureBlock } from './PictureBlock.tsx';

const blocks = (all: Block[]) => all.map((block, index) => <BlockView key={index} block={block} />);

const ItemView = memo(function ItemView({ item }: { item: Item }) {
  return (
    <li data-marker={item.marker} value={parseInt(item.marker) || undefined}>
      {item.checked === true && <SquareCheck role="img" aria-label="Done" />}
      {item.checked === false && <Square role="img" aria-label="To do" />}
      {blocks(item.blocks)}
    </li>
  );
});

function ListView({ list }: { list: List }) {
  const Tag = list.ordered ? 'ol' : 'ul';
  return (
    <Tag
      dir={directionOfBlock(list)}
      data-marker={list.items[0]?.marker}
      style={{ paddingInlineStart: indentOf(list) }}
    >
      {list.items.map((item, index) => (
        <ItemView key={index} item={item} />
      ))}
    </Tag>
  );
}

function TableView({ table }: { table: Table }) {
  const cells = (Cell: 'th' | 'td', row: Inline[][]) =>
    row.map((children, index) => (
      <Cell
        key={index}
        data-align={table.align[index]}
        dir={directionOfBlock({ type: 'paragraph', children })}
      >
        {inlines(children)}
      </Cell>
    ));
  return (
    <div className={styles.table} tabIndex={0} dir={directionOfBlock(table)}>
      <table>
        <thead>
          <tr>{cells('th', table.header)}</tr>
        </thead>
        <tbody>
          {table.rows.map((row, index) => (
            <tr key={index}>{cells('td', row)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export const BlockView = memo(function BlockView({ block }: { block: Block }): ReactNode {
  switch (block.type) {
    case 'paragraph':
      return <p dir={directionOfBlock(block)}>{inlines(block.children)}</p>;
    case 'verbatim':
      return <p dir="auto">{block.text}</p>;
    case 'heading':
      // A reply's headings all rank under the thread's title, whichever level the model began at.
      return (
        <h2 dir={directionOfBlock(block)} data-depth={block.depth}>
          {inlines(block.children)}
        </h2>
      );
    case 'quote':
      return <blockquote dir={directionOfBlock(block)}>{blocks(block.blocks)}</blockquote>;
    case 'list':
      return <ListView list={block} />;
    case 'table':
      return <TableView table={block} />;
    case 'code':
      return isPicture(block) ? <PictureBlock code={block} /> : <CodeBlock code={block} />;
    case 'rule':
      return <hr />;
  }
});
