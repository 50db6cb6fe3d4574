import type { Environment } from '../../store/settings/providers.ts';

const SECRET_NAME =
  /token(?!izer)|secret|passw(or)?d|passphrase|credential|apikey|(^|_)(key|pass|pat|auth|dsn|cookie|session)(_|$)|._pwd$/i;
const PASSWORD_IN_URL = /:\/\/[^\s/:@]*:[^\s/@]+@/;

/** These lead to the machine's sockets or its proxy, which are out of reach. */
const UNREACHABLE =
  /^(SSH_.*|DBUS_.*|GPG_AGENT_INFO|(WAYLAND_)?DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|DOCKER_HOST|.*_(no)?proxy)$/i;

/** A tool that looks for its own update, or reports on its use, would cost a question about a host. */
const NO_CALLS_HOME = {
  npm_config_update_notifier: 'false',
  NO_UPDATE_NOTIFIER: '1',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  DENO_NO_UPDATE_CHECK: '1',
  CHECKPOINT_DISABLE: '1',
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
};

export const isSecretVariable = (name: string): boolean =>
  SECRET_NAME.test(name) && !name.startsWith('GIT_CONFIG_KEY_');

/** The variables of a command in the sandbox, whose only way out is the proxy at this port. */
export function sandboxEnvironment(env: Environment, proxyPort: number): Environment {
  const kept = Object.entries(env).filter(
    ([name, value = '']) =>
      !isSecretVariable(name) && !PASSWORD_IN_URL.test(value) && !UNREACHABLE.test(name),
  );
  const [proxy, direct] = [`http://127.0.0.1:${proxyPort}`, 'localhost,127.0.0.1,::1,0.0.0.0'];
  return {
    ...NO_CALLS_HOME,
    ...Object.fromEntries(kept),
    ...{ http_proxy: proxy, https_proxy: proxy, no_proxy: direct },
    ...{ HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: direct },
    // Node and Yarn use a proxy only when told to.
    ...{ NODE_USE_ENV_PROXY: '1', YARN_HTTP_PROXY: proxy, YARN_HTTPS_PROXY: proxy },
    ...{ TMPDIR: '/tmp', TMP: '/tmp', TEMP: '/tmp' },
    GIT_OPTIONAL_LOCKS: '0',
  };
}
