// What a run or a paragraph of Word inherits from its style.
import type { Element } from '@xmldom/xmldom';
import { attribute, child } from './package.ts';

export type Styles = Map<string, Element>;

/** Its own properties, then those of its style, then those of each style on which that is based. */
export function propertiesOf(holder: Element, kind: 'r' | 'p', styles: Styles): Element[] {
  const owners = new Set([holder]);
  for (const owner of owners) {
    const reference = child(child(owner, `${kind}Pr`), `${kind}Style`) ?? child(owner, 'basedOn');
    const style = styles.get(attribute(reference, 'val'));
    if (style) owners.add(style);
  }
  return [...owners].flatMap((owner) => child(owner, `${kind}Pr`) ?? []);
}
