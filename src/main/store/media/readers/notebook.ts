// An attached notebook: its cells as the read tool shows them, and its plots.
import { numbered } from '../../../../shared/text.ts';
import { decodeText } from '../../../disk/text.ts';
import { describeCells, parseCells, Text, typesNotShown } from '../cells.ts';
import { readEmbedded } from './image.ts';
import { remark, type Reading } from './reading.ts';

const PLOT_TYPES = ['image/png', 'image/jpeg'];
const PASTED_PICTURE = /(?:\]\(|src=["'])attachment:|;base64,[\w+/=]{200}/;

/** The reading is empty if the notebook is damaged. */
export async function readNotebook(bytes: Buffer): Promise<Reading> {
  const cells = parseCells(decodeText(bytes));
  if (!cells) return {};
  const plots: { label: string; bytes: Buffer }[] = [];
  const unseen = new Set<number>();
  for (const [index, { source, outputs }] of cells.entries()) {
    if (PASTED_PICTURE.test(source)) unseen.add(index + 1);
    for (const output of outputs) {
      const plot = Text.safeParse(PLOT_TYPES.map((type) => output.data[type]).find(Boolean)).data;
      if (plot) {
        const label = `plot ${plots.length + 1}`;
        plots.push({ label, bytes: Buffer.from(plot, 'base64') });
        Object.assign(output, { data: {}, text: remark(label) });
      } else if (typesNotShown(output.data).length > 0) unseen.add(index + 1);
    }
  }
  const { pictures, left_out } = await readEmbedded(plots);
  if (unseen.size > 0) left_out.push(`all but the plain text of ${numbered('cell', [...unseen])}`);
  return { text: `${describeCells(cells, Infinity)}\n`, pictures, left_out };
}
