// Markdown as React elements. HTML stays text and an image becomes a link, so nothing is ever fetched.
import { Image, Square, SquareCheck } from 'lucide-react';
import type { MarkedToken, Token, Tokens } from 'marked';
import { memo, type ReactNode } from 'react';
import { call } from '../../bridge/client.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { FileLink, pathOfLink, withFileLinks } from '../files/index.ts';
import { CodeBlock } from './CodeBlock.tsx';
import { decodeEntities } from './entities.ts';
import styles from './Markdown.module.css';

const children = (tokens: Token[], inLink = false) =>
  tokens.map((token, index) => <TokenView key={index} token={token} inLink={inLink} />);

function Link({ href, children: label }: { href: string; children: ReactNode }) {
  if (!/^https?:\/\//i.test(href)) {
    return (
      <span title={href}>
        <FileLink to={pathOfLink(href)}>{label}</FileLink>
      </span>
    );
  }
  return (
    <a
      href={href}
      title={href}
      onClick={(event) => {
        event.preventDefault();
        toastOnError(call('app.openLink', { url: href }));
      }}
    >
      {label}
    </a>
  );
}

function Table({ header, rows }: Tokens.Table) {
  const cells = (Cell: 'th' | 'td', row: Tokens.TableCell[]) =>
    row.map(({ align, tokens }, index) => (
      <Cell key={index} data-align={align}>
        {children(tokens)}
      </Cell>
    ));
  return (
    <div className={styles.table} tabIndex={0}>
      <table>
        <thead>
          <tr>{cells('th', header)}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{cells('td', row)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const WRAPPERS = {
  paragraph: 'p',
  blockquote: 'blockquote',
  list_item: 'li',
  strong: 'strong',
  em: 'em',
  del: 'del',
} as const;

/** In a link's label, a path is not made a link of its own. */
function render(token: MarkedToken, inLink: boolean): ReactNode {
  switch (token.type) {
    case 'paragraph':
    case 'blockquote':
    case 'list_item':
    case 'strong':
    case 'em':
    case 'del': {
      const Wrapper = WRAPPERS[token.type];
      return <Wrapper>{children(token.tokens, inLink)}</Wrapper>;
    }
    case 'heading':
      // A reply's headings all rank under the thread's title, whichever level the model began at.
      return <h2 data-depth={token.depth}>{children(token.tokens)}</h2>;
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{children(token.items)}</ol>
      ) : (
        <ul>{children(token.items)}</ul>
      );
    case 'checkbox':
      return token.checked ? (
        <SquareCheck role="img" aria-label="Done" />
      ) : (
        <Square role="img" aria-label="To do" />
      );
    case 'table':
      return <Table {...token} />;
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/, 1)[0] ?? ''} />;
    case 'codespan':
      return <code>{inLink ? token.text : <FileLink to={token.text}>{token.text}</FileLink>}</code>;
    case 'link':
      return token.autolink ? (
        <Link href={token.href}>{token.text}</Link>
      ) : (
        <Link href={decodeEntities(token.href)}>{children(token.tokens, true)}</Link>
      );
    case 'image':
      return (
        <Link href={token.href}>
          <Image />
          {token.text || 'Image'}
        </Link>
      );
    case 'text':
      if (token.tokens) return children(token.tokens, inLink);
      return inLink ? decodeEntities(token.raw) : withFileLinks(decodeEntities(token.raw));
    case 'html':
      if (/^<br\s*\/?>$/i.test(token.text)) return <br />;
      return token.block ? <p className={styles.source}>{token.text}</p> : token.text;
    case 'escape':
      return token.text;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'space':
    case 'def':
      return null;
  }
}

/** With no extensions installed, marked makes only its own tokens. */
export const TokenView = memo(function TokenView({
  token,
  inLink = false,
}: {
  token: Token;
  inLink?: boolean;
}) {
  return render(token as MarkedToken, inLink);
});
