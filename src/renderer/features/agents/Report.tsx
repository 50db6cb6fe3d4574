import styles from './Agents.module.css';

/** A message about a program. What follows its first blank line is the program's own output. */
export function Report({ text }: { text: string }) {
  const [message, ...output] = text.split('\n\n');
  return (
    <div className={styles.report}>
      {message}
      {output.length > 0 && <pre tabIndex={0}>{output.join('\n\n')}</pre>}
    </div>
  );
}

/** Each on one line, cut short if need be. */
export const Facts = ({ facts }: { facts: (string | false | null | undefined)[] }) =>
  facts
    .filter((fact) => typeof fact === 'string' && fact !== '')
    .map((fact, index) => (
      <div key={index} className={styles.fact} title={String(fact)}>
        {fact}
      </div>
    ));
