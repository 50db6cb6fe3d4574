import { memo, useEffect, useRef, useState } from 'react';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { useSeen } from '../../ui/useSeen.ts';
import { chunksOf, spansFor, type Painted } from './code.logic.ts';
import styles from './Markdown.module.css';
import { createPainter } from './painter.ts';

const Chunk = memo(function Chunk({ text, painted }: { text: string; painted: Painted | undefined }) {
  return (
    <code>
      {spansFor(text, painted).map(([run, color], index) =>
        color ? (
          <span key={index} style={{ color }}>
            {run}
          </span>
        ) : (
          run
        ),
      )}
    </code>
  );
});

/** Drawn plain at once, and coloured by a worker when it first comes into view. */
export function CodeBlock({ code, language }: { code: string; language: string }) {
  const block = useRef<HTMLDivElement>(null);
  const seen = useSeen(block);
  const [painted, setPainted] = useState<Painted[]>([]);
  const [paint] = useState(() => createPainter(setPainted));

  useEffect(() => {
    if (seen) paint(code, language.toLowerCase());
  }, [seen, paint, code, language]);

  return (
    <div ref={block} className={styles.code}>
      <div className={styles.codeBar}>
        <span>{language}</span>
        <CopyButton label="Copy code" text={code} />
      </div>
      <pre tabIndex={0}>
        {chunksOf(code).map((text, index) => (
          <Chunk key={index} text={text} painted={painted[index]} />
        ))}
      </pre>
    </div>
  );
}
