// The entry of a worker thread that turns one page into Markdown.
import { parentPort, workerData } from 'node:worker_threads';
import { z } from 'zod';
import { htmlToMarkdown } from './html-to-markdown.ts';

const { html, url } = z.object({ html: z.string(), url: z.string() }).parse(workerData);
parentPort?.postMessage(htmlToMarkdown(html, url));
