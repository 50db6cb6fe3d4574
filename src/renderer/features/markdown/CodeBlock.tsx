import { memo, useEffect, useRef, useState, type ReactNode, type Ref } from 'react';
import type { Code } from '../../../shared/markdown/tree.ts';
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

/** Drawn plain at once, and coloured by a worker once colours are `wanted`. */
export function CodeLines({ code: { text, language }, wanted }: { code: Code; wanted: boolean }) {
  const [colored, setColored] = useState<ColoredChunk[]>([]);
  const [colorize] = useState(() => createColorizer(setColored));

  useEffect(() => {
    if (wanted) colorize(text, language === 'svg' ? 'xml' : language);
  }, [wanted, colorize, text, language]);

  return (
    <pre tabIndex={0}>
      {chunksOf(text).map((chunk, index) => (
        <Chunk key={index} text={chunk} colored={colored[index]} />
      ))}
    </pre>
  );
}

interface FrameProps {
  ref: Ref<HTMLDivElement>;
  code: Code;
  actions?: ReactNode;
  children: ReactNode;
}

export const CodeFrame = ({ ref, code, actions, children }: FrameProps) => (
  <div ref={ref} className={styles.code} dir="ltr">
    <div className={styles.codeBar}>
      <span>{code.info}</span>
      {actions}
      <CopyButton label="Copy code" text={code.text} />
    </div>
    {children}
  </div>
);

export function CodeBlock({ code }: { code: Code }) {
  const frame = useRef<HTMLDivElement>(null);
  const seen = useHasBeenVisible(frame);
  return (
    <CodeFrame ref={frame} code={code}>
      <CodeLines code={code} wanted={seen} />
    </CodeFrame>
  );
}
