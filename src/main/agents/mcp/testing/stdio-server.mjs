import { appendFileSync } from 'node:fs';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createServer } from './tools.mjs';

const [notes, fault] = process.argv.slice(2);
appendFileSync(notes, `${JSON.stringify({ pid: process.pid })}\n`);
console.log('Listening on stdio');

if (fault === 'crash') {
  console.error(`The token ${process.env.API_TOKEN} was refused`);
  process.exitCode = 1;
} else if (fault === 'hang') setInterval(() => {}, 60_000);
else serveStdio(createServer, { legacy: fault === 'modern' ? 'reject' : 'serve' });
