// Seeded conversations like a coding agent's: prose, code, tool output large and small, images, some rewinds.
import { seededRandom } from '../harness.ts';

export interface Exchange {
  prompt: string;
  image: boolean;
  /** Tool calls, each with its result. */
  steps: { command: string; output: string }[];
  answer: string;
  /** Taken back straight after it. */
  rewound: boolean;
}

export interface Shape {
  /** Visible messages; a few more may be made to finish a turn. */
  messages: number;
  /** Of the average message, roughly. */
  bytes: number;
  seed: number;
}

const SYLLABLES =
  're con de tion ing er state ment pro in ex cache load path file port lock name tree user'.split(' ');
const CORPUS_BYTES = 2_000_000;
const VOCABULARY = 8000;

/** Long texts to cut messages from, with a few words far commoner than the rest. */
function corpus() {
  const random = seededRandom(1);
  const words = Array.from({ length: VOCABULARY }, () =>
    Array.from({ length: 1 + random(3) }, () => SYLLABLES[random(SYLLABLES.length)]).join(''),
  );
  const word = () => words[random(1 + random(1 + random(VOCABULARY)))] ?? '';
  const fill = (line: () => string) => {
    let text = '';
    while (text.length < CORPUS_BYTES) text += line();
    return text;
  };
  return {
    prose: fill(
      () => `${Array.from({ length: 8 + random(12) }, word).join(' ')}.${random(4) ? ' ' : '\n\n'}`,
    ),
    code: fill(
      () =>
        `${'  '.repeat(random(3))}const ${word()} = await ${word()}.${word()}('${word()}', ${random(500)});\n`,
    ),
    output: fill(() => `src/${word()}/${word()}.ts:${random(900)}: ${word()} ${word()} ${word()}\n`),
  };
}
const CORPUS = corpus();

export function* exchanges({ messages, bytes, seed }: Shape): Generator<Exchange> {
  const random = seededRandom(seed);
  const cut = (kind: keyof typeof CORPUS, most: number) => {
    const start = CORPUS[kind].indexOf('\n', random(CORPUS_BYTES / 2)) + 1;
    return CORPUS[kind].slice(start, start + 20 + random(most)).trim();
  };
  const said = Math.min(bytes, 1500);
  for (let made = 0, turn = 1; made < messages;) {
    const steps = Array.from({ length: Math.min(random(4), Math.floor((messages - made - 2) / 2)) }, () => ({
      command: `rg ${cut('prose', 10).replaceAll('\n', ' ')}`,
      // One result in ten is ten times the size.
      output: cut('output', (bytes * 3.3 - said * 0.9) * (random(10) ? 1 : 10)),
    }));
    const code = random(2) ? `\n\n\`\`\`ts\n${cut('code', said)}\n\`\`\`` : '';
    const rewound = turn > 1 && random(100) === 0;
    const label = rewound ? 'Mistake' : `Request ${seed}-${turn++}:`;
    yield {
      prompt: `${label} ${cut('prose', said / 3)}`,
      image: random(50) === 0,
      steps,
      answer: cut('prose', said * 1.5) + code,
      rewound,
    };
    if (!rewound) made += 2 + 2 * steps.length;
  }
}

/** A long reply with code in it, as a model would stream it. */
export function longReply(bytes: number): string {
  const random = seededRandom(2);
  let text = '';
  while (text.length < bytes) {
    const at = CORPUS.code.indexOf('\n', random(CORPUS_BYTES / 2)) + 1;
    const code = CORPUS.code.slice(at, CORPUS.code.indexOf('\n', at + 300 + random(3000)));
    text += `## Step ${text.length}\n\n${CORPUS.prose.slice(at, at + 900).trim()}\n\n\`\`\`ts\n${code}\n\`\`\`\n\n`;
  }
  return text;
}
