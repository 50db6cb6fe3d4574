// The least that a turn takes on Clew's runtime: ask, save the reply, do what it says, save the result, and ask again.
const { execFileSync } = require('node:child_process');
const { appendFileSync, readFileSync, writeFileSync } = require('node:fs');

const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY = '', HOME } = process.env;
/** @type {Record<string, (input: Record<string, string>) => string>} */
const TOOLS = {
  read: ({ path = '' }) => readFileSync(path, 'utf8'),
  edit({ path = '', old_text = '', new_text = '' }) {
    writeFileSync(path, readFileSync(path, 'utf8').replace(old_text, new_text), { flush: true });
    return 'Changed.';
  },
  shell: ({ command = '' }) => execFileSync('/bin/bash', ['-c', command], { encoding: 'utf8' }),
};
const tools = Object.keys(TOOLS).map((name) => ({ name, input_schema: { type: 'object' } }));

/** @type {object[]} */
const messages = [];
/** @param {string} role @param {object} block */
function save(role, block) {
  messages.push({ role, content: [block] });
  appendFileSync(`${HOME}/log.jsonl`, `${JSON.stringify(block)}\n`, { flush: true });
}

async function main() {
  save('user', { type: 'text', text: process.argv.at(-1) });
  for (;;) {
    const response = await fetch(`${ANTHROPIC_BASE_URL}/v1/messages`, {
      method: 'POST',
      headers: { 'x-api-key': ANTHROPIC_API_KEY },
      body: JSON.stringify({ tools, messages }),
    });
    const lines = (await response.text()).match(/(?<=^data: ).*/gm) ?? [];
    const [, { content_block: block }, { delta }] = lines.map((line) => JSON.parse(line));
    if (block.type === 'text') return console.log(delta.text);
    const input = JSON.parse(delta.partial_json);
    save('assistant', { ...block, input });
    save('user', { type: 'tool_result', tool_use_id: block.id, content: TOOLS[block.name]?.(input) });
  }
}

void main();
