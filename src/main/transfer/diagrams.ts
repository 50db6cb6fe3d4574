// Draws Mermaid diagrams, for the window and for exports. Mermaid needs no page for that, and loads nothing.
import { createMermaid, MermaidError } from 'mermaid';
import { ClewError } from '../../shared/errors.ts';
import { MIB } from '../../shared/limits.ts';
import type { Picture } from '../../shared/markdown/pictures.ts';

/** Far more than can be read, and little enough to lay out and paint quickly. */
const LIMITS = { maxSourceLength: 30_000, maxNodes: 300, maxEdges: 400, maxOutputLength: MIB };

export class Diagrams {
  readonly #mermaid = createMermaid();

  async draw(text: string, dark: boolean): Promise<Picture> {
    const config = { limits: LIMITS, securityLevel: 'strict', theme: dark ? 'dark' : 'default' } as const;
    try {
      const { svg, width, height } = await this.#mermaid.render('diagram', text, { config });
      return { bytes: new TextEncoder().encode(svg), media_type: 'image/svg+xml', width, height };
    } catch (error) {
      if (error instanceof MermaidError)
        throw new ClewError('invalid', error.message.split('\n', 1).join(''));
      throw error;
    }
  }

  /** It holds nothing open, but its worker ends with this call. */
  async close(): Promise<void> {}
}
