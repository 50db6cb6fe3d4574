import { cpus, totalmem } from 'node:os';
import type { Row, Target, Timing } from './harness.ts';

export const describeMachine = (): string =>
  `${cpus().length} cores of ${cpus()[0]?.model ?? 'an unknown processor'}, ${Math.round(totalmem() / 2 ** 30)} GB, ` +
  `${process.platform} ${process.arch}, Node ${process.versions.node}`;

const figure = (value: number) => value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 2 : 0 });
const timingOf = ({ median_ms, p95_ms }: Timing) => `${figure(median_ms)} (${figure(p95_ms)})`;
function targetOf(target: Target): string {
  if ('underMs' in target) return `under ${target.underMs} ms`;
  if ('p95UnderMs' in target) return `p95 under ${target.p95UnderMs} ms`;
  return 'within' in target ? `within ${target.within}×` : `${target.timesFaster}×`;
}
const line = (cells: string[]) => `| ${cells.join(' | ')} |`;

const COLUMNS = ['Median ms (p95)', 'Clew', 'Peers', 'Ratio', 'Target'];
export const TABLE_HEAD = `${line(COLUMNS)}\n${line(COLUMNS.map(() => '---'))}`;

/** A line of a Markdown table. */
export const formatRow = ({ name, clew, peers, floor, ratio, target, met }: Row): string =>
  line([
    name,
    timingOf(clew),
    [...peers, ...(floor ? [floor] : [])].map((peer) => `${peer.name} ${timingOf(peer)}`).join(', '),
    ratio === null ? '' : `${figure(ratio)}×`,
    target ? `${targetOf(target)}, ${met ? 'met' : 'missed'}` : '',
  ]);
