// A thread's sandbox as one attempt uses it: laid out for the project as it is before each command.
import { mkdirSync, writeFileSync } from 'node:fs';
import { isWithin } from '../../disk/folders.ts';
import { realPath } from '../../disk/real-path.ts';
import type { Outline } from '../checkpoints/outline.ts';
import { birthOf, identityOf, lstatAt, type Path } from '../git/paths.ts';
import type { RuledPaths, Walks } from '../policy/ruled-paths.ts';
import type { Confinement } from '../processes/confinement.ts';
import { Blocks, silentBlockOf, type Blocked } from './blocked.ts';
import type { Ask } from './network/hosts.ts';
import type { Layout } from './layout/layout.ts';
import { projectLayout } from './layout/project-layout.ts';
import type { ThreadSandbox } from './thread-sandbox.ts';
import { unrestorableIn, type Unrestorable } from './layout/unrestorable.ts';

const TO_LEAVE = 'If it must be done, run the command again with "unsandboxed": true, which asks the user.';

export interface ProjectSandboxParts {
  sandbox: ThreadSandbox;
  folder: string;
  root: string;
  /** From before the first command. */
  firstOutline: Outline;
  /** Of the snapshot before the command. Undefined if its version is still `known`. */
  outline: (known: string) => Promise<Outline | undefined>;
  linkedOutside: Path[];
  secretFiles: () => string[];
  ruledPaths: (walks: Walks) => Promise<RuledPaths>;
  /** Aborts when the attempt ends. */
  ended: AbortSignal;
}

/** What follows from an outline. */
interface Known extends Pick<Outline, 'version' | 'names'> {
  unrestorable: Unrestorable;
  walks: Walks;
}

export class ProjectSandbox {
  readonly #parts: ProjectSandboxParts;
  /** When each of the attempt's calls ran, by the clock that files follow. */
  readonly #calls: { from: number; to: number }[] = [];
  /** By path: null if the user has let commands write there, or else why not. */
  readonly #answers = new Map<string, string | null>();
  #known: Known;

  constructor(parts: ProjectSandboxParts) {
    this.#parts = { ...parts, folder: realPath(parts.folder), root: realPath(parts.root) };
    this.#known = this.#learn(parts.firstOutline);
  }

  /** To be disposed of when the call has its result. Its program may go on. */
  forCall(ask: Ask): Confinement & Disposable {
    const call = { from: Infinity, to: Infinity };
    this.#calls.push(call);
    const ready = this.#parts.sandbox.getReady();
    // A failure is thrown below, unless the call is given up first.
    ready.catch(() => undefined);
    return {
      confine: async (invocation, hooks) => {
        const [project] = await Promise.all([this.#layout(), ready]);
        const { layout, waiting, ...confined } = await this.#parts.sandbox.confine(
          invocation,
          project,
          hooks,
          ask,
        );
        call.from = Date.now();
        return {
          ...confined,
          explain: async (command, output) => {
            if (waiting.size > 0)
              return `It ended before the user said whether it may reach ${[...waiting].join(', ')}.`;
            const blocked = new Blocks(layout, this.#parts.folder).in(output) ?? silentBlockOf(command);
            return blocked && this.#explain(blocked, ask);
          },
        };
      },
      [Symbol.dispose]: () => void (call.to = Date.now()),
    };
  }

  async #layout(): Promise<Layout> {
    const { folder, root, outline, secretFiles, ruledPaths } = this.#parts;
    const changed = await outline(this.#known.version);
    if (changed)
      this.#known = this.#learn(changed, changed.names === this.#known.names ? this.#known.walks : undefined);
    const { unrestorable, walks } = this.#known;
    const ruled = await ruledPaths(walks);
    const allowed = [...this.#answers].flatMap(([path, refusal]) => (refusal === null ? path : []));
    const writable = [...ruled.writable, ...allowed];
    return projectLayout({
      folder,
      root,
      unrestorable,
      secretFiles: secretFiles(),
      ruled: { ...ruled, writable },
    });
  }

  #learn({ version, names, ignored, skipped, repositories }: Outline, walks: Walks = new Map()): Known {
    const { root, linkedOutside } = this.#parts;
    // What these commands made was not there at the checkpoint, so nothing is lost with it.
    const isOlder = ({ identity }: { identity: string }) => {
      const born = birthOf(identity);
      return !this.#calls.some(({ from, to }) => from <= born && born <= to);
    };
    const unrestorable = unrestorableIn(root, {
      ignored: [...ignored, ...this.#noLongerIgnored(ignored)].filter(isOlder),
      skipped: [...skipped.filter(isOlder), ...linkedOutside.map((path) => ({ path, identity: '' }))],
      repositories: repositories.filter(isOlder),
    });
    return { version, names, unrestorable, walks };
  }

  /** A command can change what git ignores, but that does not put a file into the checkpoint. */
  #noLongerIgnored(ignored: Outline['ignored']): Outline['ignored'] {
    const { root, firstOutline } = this.#parts;
    const paths = new Set(ignored.map(({ path }) => path));
    return firstOutline.ignored.flatMap((entry) => {
      const stats = paths.has(entry.path) ? undefined : lstatAt(root, entry.path);
      return stats ? { ...entry, identity: identityOf(stats) } : [];
    });
  }

  async #explain(blocked: Blocked, ask: Ask): Promise<string> {
    switch (blocked.kind) {
      case 'network':
        return `The sandbox reaches the network only through the proxy in HTTPS_PROXY, which this program did not use. ${TO_LEAVE}`;
      case 'unnamed':
        return `The sandbox keeps what is outside the project, and what git ignores, read-only. ${TO_LEAVE}`;
      case 'git':
        return `The sandbox keeps git's own files read-only, so it blocked ${this.#nameOf(blocked.path)}. ${TO_LEAVE}`;
      case 'stash':
        return `The sandbox keeps git's own files read-only, so git stash does not work in the project. ${TO_LEAVE}`;
      case 'hidden':
        return `The sandbox hides ${this.#nameOf(blocked.path)}, which may be private. ${TO_LEAVE}`;
      case 'write': {
        const refusal = this.#answers.get(blocked.path) ?? (await this.#askToWrite(blocked, ask));
        const next = refusal ?? 'The user has now allowed that, so run what failed again.';
        return `The sandbox blocked a write to ${this.#nameOf(blocked.path)}. ${next}`;
      }
    }
  }

  async #askToWrite({ path, make }: Extract<Blocked, { kind: 'write' }>, ask: Ask): Promise<string | null> {
    const refusal = await ask({ kind: 'write', path: this.#nameOf(path) }, this.#parts.ended);
    if (refusal) {
      this.#answers.set(path, refusal.why);
      return refusal.why;
    }
    try {
      // Only what exists can be mounted.
      if (make === 'folder') mkdirSync(path, { recursive: true });
      if (make === 'file') writeFileSync(path, '', { flag: 'a' });
    } catch {
      return 'It cannot be written outside the sandbox either.';
    }
    this.#answers.set(path, null);
    return null;
  }

  #nameOf(path: string): string {
    const { folder } = this.#parts;
    return isWithin(folder, path) ? path.slice(folder.length + 1) : path;
  }
}
