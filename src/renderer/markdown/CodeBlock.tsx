import { memo, useEffect, useRef, useState } from 'react';
import { CopyButton } from '../ui/CopyButton.tsx';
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
  const [seen, setSeen] = useState(false);
  const [painted, setPainted] = useState<Painted[]>([]);
  const [paint] = useState(() => createPainter(setPainted));

  useEffect(() => {
    if (seen || !block.current) return undefined;
    const observer = new IntersectionObserver((changes) =>
      setSeen(changes.some((change) => change.isIntersecting)),
    );
    observer.observe(block.current);
    return () => observer.disconnect();
  }, [seen]);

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
