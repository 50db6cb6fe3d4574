// The least that a list which is true of the folder takes: each log's size and time, and what the cache has of them.
const { readdirSync, statSync } = process.getBuiltinModule('node:fs');
const Database = module.require('better-sqlite3');

const home = process.env.CLEW_HOME ?? '';
for (const name of readdirSync(`${home}/threads`))
  if (name.endsWith('.jsonl')) statSync(`${home}/threads/${name}`);
const cache = new Database(`${home}/cache/picker.sqlite`);
cache.prepare('SELECT group_concat(id), group_concat(log_mark) FROM threads').get();
cache.close();
