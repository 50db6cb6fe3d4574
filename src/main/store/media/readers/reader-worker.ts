// The entry of a worker thread that reads one file.
import { parentPort, workerData } from 'node:worker_threads';
import { readFile } from './read-file.ts';
import type { Job } from './reading.ts';

// From read-in-worker.ts in this same process, so not outside data.
void readFile(workerData as Job).then((reading) => parentPort?.postMessage(reading));
