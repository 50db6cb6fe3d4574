// A line of a reply as React elements. An image becomes a link, so nothing is ever fetched.
import { Image } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Inline, Link } from '../../../shared/markdown/tree.ts';
import { call } from '../../bridge/client.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { FileLink, pathOfLink, withFileLinks } from '../files/index.ts';
import { Formula } from './Formula.tsx';

function LinkView({ type, href, children }: Link) {
  const label = (
    <>
      {type === 'image' && <Image role="img" aria-label="Image" />}
      {inlines(children, true)}
    </>
  );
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
      dir={children[0] === href ? 'ltr' : undefined}
      onClick={(event) => {
        event.preventDefault();
        toastOnError(call('app.openLink', { url: href }));
      }}
    >
      {label}
    </a>
  );
}

/** In a link's label, a path is not made a link of its own. */
function render(node: Inline, inLink: boolean): ReactNode {
  if (typeof node === 'string') return inLink ? node : withFileLinks(node);
  switch (node.type) {
    case 'code':
      return <code dir="ltr">{inLink ? node.text : <FileLink to={node.text}>{node.text}</FileLink>}</code>;
    case 'maths':
      return <Formula {...node} />;
    case 'link':
    case 'image':
      return <LinkView {...node} />;
    case 'em':
    case 'strong':
    case 'del':
      return <node.type>{inlines(node.children, inLink)}</node.type>;
  }
}

export const inlines = (nodes: Inline[], inLink = false): ReactNode =>
  nodes.map((node, index) => <Fragment key={index}>{render(node, inLink)}</Fragment>);
