// Usage: npm run bench -- [--quick] [--json] [SUITE]...
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Row, Suite } from './harness.ts';
import { describeMachine, formatRow, TABLE_HEAD } from './report.ts';

const { values, positionals } = parseArgs({
  options: { quick: { type: 'boolean', default: false }, json: { type: 'boolean', default: false } },
  allowPositionals: true,
});
const known = readdirSync(join(import.meta.dirname, 'suites')).map((file) => basename(file, '.ts'));
const unknown = positionals.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no suite "${unknown}". The suites are: ${known.join(', ')}.`);
  process.exit(2);
}

const show = values.json ? () => undefined : console.log;
const machine = describeMachine();
const rows: (Row & { suite: string })[] = [];
show(machine);
for (const suite of positionals.length > 0 ? positionals : known) {
  const { default: measure }: { default: Suite } = await import(`./suites/${suite}.ts`);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'clew-bench-')));
  show(`\n## ${suite}\n\n${TABLE_HEAD}`);
  try {
    for await (const row of measure({ quick: values.quick, folder })) {
      rows.push({ suite, ...row });
      show(formatRow(row));
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
if (values.json) console.log(JSON.stringify({ machine, rows }, null, 2));
if (rows.some((row) => row.met === false)) process.exitCode = 1;
