// Servers that do not parse a model's reasoning leave it at the start of the answer, between <think> tags.

const OPEN = '<think>';
const CLOSE = '</think>';

export interface Delta {
  type: 'text' | 'reasoning';
  delta: string;
}

/** How many characters at the end of the text could be the start of the closing tag. */
function partialClose(text: string): number {
  const tail = text.slice(Math.max(0, text.lastIndexOf('<')));
  return CLOSE.startsWith(tail) ? tail.length : 0;
}

/** Sorts a stream of text into reasoning and answer. A tag later in the answer is only text. */
export class ThinkTags {
  #state: 'before' | 'inside' | 'after' | 'answer' = 'before';
  /** What cannot be sorted until more arrives. */
  #held = '';

  push(delta: string): Delta[] {
    const text = this.#held + delta;
    this.#held = '';
    switch (this.#state) {
      case 'before': {
        const start = text.trimStart();
        if (start.startsWith(OPEN)) return this.#enter('inside', start.slice(OPEN.length));
        if (!OPEN.startsWith(start)) return this.#enter('answer', text);
        this.#held = text;
        return [];
      }
      case 'inside': {
        const close = text.indexOf(CLOSE);
        const end = close === -1 ? text.length - partialClose(text) : close;
        const reasoning: Delta[] = end > 0 ? [{ type: 'reasoning', delta: text.slice(0, end) }] : [];
        if (close !== -1) return [...reasoning, ...this.#enter('after', text.slice(close + CLOSE.length))];
        this.#held = text.slice(end);
        return reasoning;
      }
      case 'after':
        return text.trim() === '' ? [] : this.#enter('answer', text.trimStart());
      case 'answer':
        return [{ type: 'text', delta: text }];
    }
  }

  end(): Delta[] {
    return this.#held === ''
      ? []
      : [{ type: this.#state === 'inside' ? 'reasoning' : 'text', delta: this.#held }];
  }

  #enter(state: 'inside' | 'after' | 'answer', rest: string): Delta[] {
    this.#state = state;
    return this.push(rest);
  }
}

/**
 * Where a model's template writes the opening tag, the reply holds only the closing one, on a line of its own.
 * That shows only once the reasoning has streamed as text.
 */
export function splitAtLoneClose(text: string): { reasoning: string; answer: string } | undefined {
  const [, reasoning, answer = ''] = /^(.*?)\n<\/think>\n\s*(.*)$/s.exec(text) ?? [];
  // Inside a code fence, or after its opening tag, it is something that the answer quotes.
  const quoted =
    reasoning === undefined || reasoning.includes(OPEN) || reasoning.split('```').length % 2 === 0;
  return quoted ? undefined : { reasoning, answer };
}
