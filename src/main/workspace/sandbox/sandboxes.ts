// Every thread's sandbox, and whether this machine can have one. Nothing is loaded or started until it is needed.
import { userInfo } from 'node:os';
import { join } from 'node:path';
import type { Clock } from '../../../shared/clock.ts';
import { listFolder } from '../../disk/folders.ts';
import { removeTree } from '../../disk/remove-tree.ts';
import type { Environment } from '../../store/settings/providers.ts';
import type { Upstream } from './network/proxy.ts';
import { temporaryFolderIn } from './thread-folder.ts';
import type { ThreadSandbox } from './thread-sandbox.ts';

export interface SandboxesParts {
  /** Holds a folder for each thread. */
  folder: string;
  clock: Clock;
  userHome: string;
  ownFolders: string[];
  worktrees: string;
  /** Each is called once the environment is needed. */
  env: () => Promise<Environment>;
  upstream: () => Promise<Upstream>;
}

/** A way to make a thread's sandbox, or why there is none. */
type Tested = ((folder: string) => ThreadSandbox) | string;

export class Sandboxes {
  readonly #parts: SandboxesParts;
  readonly #threads = new Map<string, ThreadSandbox>();
  #tested: Promise<Tested> | undefined;

  constructor(parts: SandboxesParts) {
    this.#parts = parts;
  }

  /** Why commands cannot be sandboxed here, with the fix; null if they can. `retest` is for after such a fix. */
  async problem({ retest = false } = {}): Promise<string | null> {
    const known = this.#tested;
    if (retest && typeof (await known) === 'string' && this.#tested === known) this.#tested = undefined;
    const tested = await (this.#tested ??= this.#test());
    return typeof tested === 'string' ? tested : null;
  }

  async of(thread: string): Promise<ThreadSandbox> {
    const create = await (this.#tested ??= this.#test());
    if (typeof create === 'string') throw new Error(create);
    const sandbox = this.#threads.get(thread) ?? create(join(this.#parts.folder, thread));
    this.#threads.set(thread, sandbox);
    return sandbox;
  }

  /** It may not exist. */
  temporaryFolder(thread: string): string {
    return temporaryFolderIn(join(this.#parts.folder, thread));
  }

  /** The folder itself stays, as programs may be using it. */
  async emptyTemporaryFolder(thread: string): Promise<void> {
    const folder = this.temporaryFolder(thread);
    for (const name of listFolder(folder)) await removeTree(join(folder, name));
  }

  /** Ends the thread's programs, and removes its temporary files and caches. */
  async remove(thread: string): Promise<void> {
    await this.#threads.get(thread)?.close();
    this.#threads.delete(thread);
    await removeTree(join(this.#parts.folder, thread));
  }

  async close(): Promise<void> {
    await this.#tested;
    await Promise.all(this.#threads.values().map((sandbox) => sandbox.close()));
  }

  async #test(): Promise<Tested> {
    if (process.platform !== 'linux') return 'The sandbox is only for Linux.';
    const { clock, userHome, ownFolders, worktrees } = this.#parts;
    const [{ findSystemTools }, { selfTest }, { ThreadSandbox }, { diagnose }, env, upstream] =
      await Promise.all([
        import('./system-tools.ts'),
        import('./self-test.ts'),
        import('./thread-sandbox.ts'),
        import('./diagnose.ts'),
        this.#parts.env(),
        this.#parts.upstream(),
      ]);
    try {
      const parts = {
        tools: await findSystemTools(env),
        clock,
        env,
        upstream,
        ownFolders,
        worktrees,
        forwarded: new Set<number>(),
      };
      await selfTest(parts);
      const others = accountHome().filter((home) => home !== userHome);
      return (folder) => new ThreadSandbox({ ...parts, homes: [userHome, ...others], folder });
    } catch (error) {
      return diagnose(error);
    }
  }
}

/** It holds the user's keys even if `HOME` names another folder. A user in a container may have no account. */
function accountHome(): string[] {
  try {
    return [userInfo().homedir].filter((home) => /^\/(root$|home\/)/.test(home));
  } catch {
    return [];
  }
}
