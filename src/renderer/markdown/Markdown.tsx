import { memo, useState } from 'react';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { createBlockLexer } from './blocks.logic.ts';
import styles from './Markdown.module.css';
import { TokenView } from './TokenView.tsx';

interface Props {
  text: string;
  streaming?: boolean;
}

function Blocks({ text, streaming = false }: Props) {
  const [lex] = useState(createBlockLexer);
  return lex(text, !streaming).map(
    (token, index) => token.type !== 'space' && <TokenView key={index} token={token} />,
  );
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
