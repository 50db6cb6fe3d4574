// On a Node that is too old, an agent dies with an error that does not say so.
import { text } from 'node:stream/consumers';
import type { Clock } from '../../../shared/clock.ts';
import { PipedProgram, type Launch } from '../../workspace/processes/piped-program.ts';

const ANSWER_MS = 5000;

async function nodeVersion(launch: Launch, clock: Clock): Promise<string> {
  const node = await PipedProgram.start({ ...launch, command: 'node', args: ['--version'] }, clock);
  const cancelTimeout = clock.after(ANSWER_MS, () => void node.stop());
  return (await text(node.output).finally(cancelTimeout)).trim().slice(1);
}

/** The version of the Node that a launch would find, if that is known to be older than `least`. */
export async function nodeOlderThan(
  least: string,
  launch: Launch,
  clock: Clock,
): Promise<string | undefined> {
  const version = await nodeVersion(launch, clock).catch(() => '');
  return version !== '' && version.localeCompare(least, 'en', { numeric: true }) < 0 ? version : undefined;
}
