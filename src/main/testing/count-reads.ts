import { readFileSync } from 'node:fs';

export const CAN_COUNT_READS = process.platform === 'linux';

function counters() {
  const [, bytes, calls] = /rchar: (\d+).*syscr: (\d+)/s.exec(readFileSync('/proc/thread-self/io', 'utf8'));
  return { bytes: Number(bytes), calls: Number(calls) };
}

/** What this thread reads during the work, as the kernel counts it. */
export async function countReads(work: () => Promise<unknown>) {
  const before = counters();
  await work();
  const after = counters();
  return { bytes: after.bytes - before.bytes, calls: after.calls - before.calls };
}
