// Word counts on through all the lists that share a definition. The converter would count each by itself.
import type { Element } from '@xmldom/xmldom';
import { all, attribute, child, create, prepend, remove } from './package.ts';
import { propertiesOf, type Styles } from './word-styles.ts';

/** Moves each paragraph into the list whose count it carries on. */
export function joinLists(root: Element, numbering: Element | undefined, styles: Styles): void {
  const lists = new Map(all(numbering, 'num').map((list) => [attribute(list, 'numId'), list]));
  /** The `numId` element of the list that is being counted, by its definition. */
  const counting = new Map<string, Element>();
  for (const paragraph of all(root, 'p')) {
    const inherited = propertiesOf(paragraph, 'p', styles).map((each) => child(each, 'numPr'));
    const [id, level] = ['numId', 'ilvl'].map(
      (name) => inherited.flatMap((each) => child(each, name) ?? [])[0],
    );
    const list = lists.get(attribute(id, 'val'));
    const properties = child(paragraph, 'pPr');
    if (!id || !list || !properties) continue;
    const definition = attribute(child(list, 'abstractNumId'), 'val');
    // A list with a look of its own cannot stand in for another.
    if (all(list, 'lvl').length > 0) continue;
    const counted = counting.get(definition);
    if (!counted || all(list, 'startOverride').length > 0) counting.set(definition, id);
    else if (attribute(counted, 'val') !== attribute(id, 'val')) {
      const own = child(properties, 'numPr');
      if (own) remove(own);
      const copies = [level, counted].flatMap((each) => each?.cloneNode(true) ?? []);
      prepend(properties, create(paragraph, 'numPr', ...copies));
    }
  }
}
