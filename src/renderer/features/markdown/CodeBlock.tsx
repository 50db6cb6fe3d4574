import { memo, useEffect, useRef, useState } from 'react';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { useHasBeenVisible } from '../../ui/useHasBeenVisible.ts';
import { chunksOf, spansFor, type ColoredChunk } from './code.logic.ts';
import { createColorizer } from './colorizer.ts';
import styles from './Markdown.module.css';

const Chunk = memo(function Chunk({ text, colored }: { text: string; colored: ColoredChunk | undefined }) {
  return (
    <code>
      {spansFor(text, colored).map(([run, color], index) =>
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
  const seen = useHasBeenVisible(block);
  const [colored, setColored] = useState<ColoredChunk[]>([]);
  const [colorize] = useState(() => createColorizer(setColored));

  useEffect(() => {
    if (seen) colorize(code, language.toLowerCase());
  }, [seen, colorize, code, language]);

  return (
    <div ref={block} className={styles.code}>
      <div className={styles.codeBar}>
        <span>{language}</span>
        <CopyButton label="Copy code" text={code} />
      </div>
      <pre tabIndex={0}>
        {chunksOf(code).map((text, index) => (
          <Chunk key={index} text={text} colored={colored[index]} />
        ))}
      </pre>
    </div>
  );
}
