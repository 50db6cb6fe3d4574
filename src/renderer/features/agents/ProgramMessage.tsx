import styles from './Agents.module.css';

/** A message about a program. What follows its first blank line is the program's own output. */
export function ProgramMessage({ text }: { text: string }) {
  const [message, ...output] = text.split('\n\n');
  return (
    <div className={styles.report}>
      {message}
      {output.length > 0 && <pre tabIndex={0}>{output.join('\n\n')}</pre>}
    </div>
  );
}

/** One truncated line for each text. Empty values are skipped. */
export const DetailLines = ({ facts }: { facts: (string | false | null | undefined)[] }) =>
  facts
    .filter((fact) => typeof fact === 'string' && fact !== '')
    .map((fact, index) => (
      <div key={index} className={styles.fact} title={String(fact)}>
        {fact}
      </div>
    ));
