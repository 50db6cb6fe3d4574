import type { Token } from 'marked';
import { memo, useState } from 'react';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { createBlockLexer } from './blocks.logic.ts';
import styles from './Markdown.module.css';
import { TokenView } from './TokenView.tsx';

interface Props {
  text: string;
  streaming?: boolean;
}

const SECTION_BLOCKS = 32;

/** A long reply is drawn in sections, so that React and the browser can pass over the finished ones. */
const Section = memo(
  function Section({ blocks }: { blocks: Token[] }) {
    return (
      <div className={styles.section}>
        {blocks.map((token, index) => (
          <TokenView key={index} token={token} />
        ))}
      </div>
    );
  },
  (before, after) =>
    before.blocks.length === after.blocks.length &&
    before.blocks.every((block, at) => block === after.blocks[at]),
);

function Blocks({ text, streaming = false }: Props) {
  const [lex] = useState(createBlockLexer);
  const blocks = lex(text, !streaming).filter(({ type }) => type !== 'space');
  return Array.from({ length: Math.ceil(blocks.length / SECTION_BLOCKS) }, (_, index) => (
    <Section key={index} blocks={blocks.slice(index * SECTION_BLOCKS, (index + 1) * SECTION_BLOCKS)} />
  ));
}

/** Text that the lexer cannot take, such as quotes nested thousands deep, is shown as it is. */
export const Markdown = memo(function Markdown(props: Props) {
  return (
    <div className={styles.markdown}>
      <ErrorBoundary fallback={() => <p className={styles.source}>{props.text}</p>}>
        <Blocks {...props} />
      </ErrorBoundary>
    </div>
  );
});
