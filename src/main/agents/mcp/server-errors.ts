// Words for what went wrong with a server.
import { SdkError, SdkErrorCode, SdkHttpError, SseError } from '@modelcontextprotocol/client';
import { messageOf } from '../../../shared/errors.ts';
import { rootCause } from '../../../shared/network-error.ts';
import { oneLine } from '../../../shared/text.ts';
import { errnoOf } from '../../disk/fs-errors.ts';
import { hideSecrets } from '../../store/settings/program-settings.ts';

const ERROR_CHARACTERS = 1000;

export const BROKEN_CONNECTION = 'The connection broke before it answered. It may have acted all the same.';

export const failedAs = (error: unknown, code: SdkErrorCode): boolean =>
  error instanceof SdkError && error.code === code;

function describe(error: unknown): string {
  if (failedAs(error, SdkErrorCode.ConnectionClosed)) return BROKEN_CONNECTION;
  if (failedAs(error, SdkErrorCode.RequestTimeout)) return 'It did not answer in time.';
  if (error instanceof SseError && error.code !== undefined && error.code !== 200)
    return `It answered with HTTP ${error.code}.`;
  if (error instanceof SdkHttpError) {
    const said = error.message.replace(/^Error POSTing to endpoint: |^Version negotiation failed.*/, '');
    // An error page is markup, and says no more than its status.
    return `It answered with HTTP ${error.status}. ${said.trimStart().startsWith('<') ? '' : said}`;
  }
  const cause = rootCause(error);
  if (failedAs(cause, SdkErrorCode.ClientHttpUnexpectedContent))
    return 'What answers at that address is not an MCP server.';
  const code = errnoOf(cause);
  if (code === 'UND_ERR_SOCKET') return BROKEN_CONNECTION;
  const said = messageOf(cause) || (code ?? messageOf(error));
  return /^E(CONNREFUSED|NOTFOUND|AI_AGAIN|\w+UNREACH)$/.test(code ?? '')
    ? `It cannot be reached: ${said}.`
    : said;
}

export const causeOf = (error: unknown, secrets: string[]): string =>
  oneLine(hideSecrets(describe(error), secrets), ERROR_CHARACTERS);

/** The specification says 404, and many servers say 400. Either way the request was not run. */
export const isExpiredSession = (error: unknown): boolean =>
  error instanceof SdkHttpError &&
  (error.status === 404 || (error.status === 400 && /session|initialized/i.test(error.message)));
