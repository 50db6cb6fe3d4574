// A layout made real: mounts and a list of processes, which commands enter. It is kept from one command to the next,
// since bubblewrap's time grows with the square of the number of mounts. For the same reason `mount` sets the guards.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clock } from '../../../shared/clock.ts';
import type { Invocation } from '../processes/confinement.ts';
import { EMPTY_FOLDER, guardTable, PINS_FOLDER, SETUP_FOLDER } from './layout/guard-table.ts';
import { Holder, REPORT_PID } from './holder.ts';
import type { Layout, Mount } from './layout/layout.ts';
import type { SystemTools } from './system-tools.ts';

/** As the first process, `cat` cannot be killed from within, and takes all the others with it when it ends. */
const HOLD = `"$0" --all --no-mtab --no-canonicalize --fstab ${SETUP_FOLDER}/fstab && echo ready && exec "$1" --ignore-signal=CHLD /bin/cat`;

const NO_MORE_NAMESPACES = 'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"';

/** These choose the code that a program loads, so the programs that confine a command must not see them. */
const LOADER_VARIABLE = /^(LD_.*|GCONV_PATH|LOCPATH|BASH_ENV|ENV)$/;

const KERNEL_FOLDERS = [
  ...['--proc', '/proc'],
  // Root can change the kernel's settings even with no capabilities. Those under "user" are the namespace's own.
  ...['--ro-bind', '/proc/sys', '/proc/sys', '--bind', '/proc/sys/user', '/proc/sys/user'],
];

function argumentsFor(mount: Mount): string[] {
  const { path } = mount;
  switch (mount.kind) {
    case 'shown':
      return ['--ro-bind', path, path];
    case 'writable':
      return ['--bind', path, path];
    case 'private':
      return ['--bind', mount.source, path];
    case 'emptied':
      return ['--tmpfs', path];
    case 'devices':
      return ['--dev', path];
    case 'blocked':
      return ['--ro-bind', '/dev/null', path];
    case 'link':
      return ['--symlink', mount.target, path];
  }
}

export interface ViewParts {
  tools: SystemTools;
  clock: Clock;
  /** That of the thread's network. */
  outer: Holder;
  /** Where files that are needed only to start can be put. */
  folder: string;
}

export async function startView({ tools, clock, outer, folder }: ViewParts, layout: Layout): Promise<Holder> {
  const setup = await mkdtemp(join(folder, 'setup-'));
  try {
    await writeFile(join(setup, 'fstab'), await guardTable(layout, setup), 'latin1');
    const args = [
      ...outer.entry('net', 'mount'),
      ...[tools.bwrap, '--cap-add', 'ALL', '--unshare-pid', '--unshare-ipc', '--as-pid-1', ...REPORT_PID],
      ...['--ro-bind', '/', '/', ...KERNEL_FOLDERS, ...layout.mounts.flatMap(argumentsFor)],
      ...['--ro-bind', setup, SETUP_FOLDER, '--dir', EMPTY_FOLDER, '--dir', PINS_FOLDER],
      ...layout.mounts.flatMap(({ kind, path }) => (kind === 'emptied' ? ['--remount-ro', path] : [])),
      ...['/bin/sh', '-c', HOLD, tools.mount, tools.env],
    ];
    return await Holder.start({ program: tools.nsenter, args, cwd: '/', env: {} }, clock, 'ignore');
  } finally {
    await rm(setup, { recursive: true, force: true });
  }
}

/**
 * The program runs in a user namespace below the one that owns the mounts and the network, so it can change neither.
 * There it is the user again, with no capabilities and no way to gain any.
 */
export function inView(
  tools: SystemTools,
  view: Holder,
  { program, args, cwd, env }: Invocation,
): Invocation {
  const variables = Object.entries(env);
  const forLoader = variables.filter(([name, value]) => LOADER_VARIABLE.test(name) && value !== undefined);
  const user = [`--map-user=${String(process.geteuid?.())}`, `--map-group=${String(process.getegid?.())}`];
  return {
    program: tools.nsenter,
    args: [
      ...view.entry('net', 'mount', 'pid', 'ipc'),
      ...[tools.unshare, '--user', ...user, '--keep-caps', '/bin/sh', '-c', NO_MORE_NAMESPACES, 'sh'],
      ...[tools.setpriv, '--no-new-privs', '--inh-caps=-all', '--ambient-caps=-all', '--bounding-set=-all'],
      ...[tools.env, `--chdir=${cwd}`, ...forLoader.map((pair) => pair.join('=')), program, ...args],
    ],
    cwd: '/',
    env: Object.fromEntries(variables.filter(([name]) => !LOADER_VARIABLE.test(name))),
  };
}
