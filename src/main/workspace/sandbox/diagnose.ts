import { failedWith, messageOf } from '../../../shared/errors.ts';
import { textOf } from '../git/user-repository.ts';

/** Kernel settings that forbid user namespaces: the value that does, and one that does not. */
const SETTINGS = [
  ['kernel.apparmor_restrict_unprivileged_userns', '1', '0'],
  ['kernel.unprivileged_userns_clone', '0', '1'],
  ['user.max_user_namespaces', '0', '15000'],
] as const;

const readSetting = (name: string) => textOf(`/proc/sys/${name.replace('.', '/')}`).trim();

/** Why the sandbox does not work, with the fix. */
export function diagnose(error: unknown, read = readSetting): string {
  const cause = `The sandbox cannot start. ${messageOf(error).replace(/\.?$/, '.')}`;
  if (failedWith(error, 'not_found')) return cause;
  const [name, , value] = SETTINGS.find(([setting, forbidding]) => read(setting) === forbidding) ?? [];
  return name
    ? `${cause} This system restricts user namespaces. Allow them with "sudo sysctl ${name}=${value}".`
    : `${cause} It needs user namespaces, which a container may have to be started with, and util-linux 2.35 or later.`;
}
