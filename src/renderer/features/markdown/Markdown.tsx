import { memo, useState } from 'react';
import { createParser } from '../../../shared/markdown/streaming.ts';
import type { Block } from '../../../shared/markdown/tree.ts';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { BlockView } from './BlockView.tsx';
import styles from './Markdown.module.css';

interface Props {
  text: string;
  streaming?: boolean;
  /** Shows the text as it was written. */
  source?: boolean;
}

const SECTION_BLOCKS = 32;

/** A long reply is drawn in sections, so that React and the browser can pass over the finished ones. */
const Section = memo(
  function Section({ blocks }: { blocks: Block[] }) {
    return (
      <div className={styles.section}>
        {blocks.map((block, index) => (
          <BlockView key={index} block={block} />
        ))}
      </div>
    );
  },
  (before, after) =>
    before.blocks.length === after.blocks.length &&
    before.blocks.every((block, at) => block === after.blocks[at]),
);

function Blocks({ text, streaming = false }: Props) {
  const [parse] = useState(createParser);
  const blocks = parse(text, !streaming);
  return Array.from({ length: Math.ceil(blocks.length / SECTION_BLOCKS) }, (_, index) => (
    <Section key={index} blocks={blocks.slice(index * SECTION_BLOCKS, (index + 1) * SECTION_BLOCKS)} />
  ));
}

export const Markdown = memo(function Markdown(props: Props) {
  const source = () => (
    <pre className={styles.source} dir="auto">
      {props.text}
    </pre>
  );
  return (
    <div className={styles.markdown}>
      {props.source ? (
        source()
      ) : (
        <ErrorBoundary fallback={source}>
          <Blocks {...props} />
        </ErrorBoundary>
      )}
    </div>
  );
});
