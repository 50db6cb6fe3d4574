// The least that knowing the folder's state takes: its names, and each log's size and time.
const { readdirSync, statSync } = process.getBuiltinModule('node:fs');

const folder = `${process.env.CLEW_HOME ?? ''}/threads/`;
for (const name of readdirSync(folder)) if (name.endsWith('.jsonl')) statSync(folder + name);
