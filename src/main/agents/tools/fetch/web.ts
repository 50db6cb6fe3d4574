// The network as the fetch tool sees it. It is built in home/network/web-access.ts.

export interface WebResponse extends AsyncDisposable {
  status: number;
  header(name: string): string | null;
  /** Already decompressed. */
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface Web {
  /** The host's addresses. None, if only the user's proxy knows the name. */
  resolve(url: URL): Promise<string[]>;
  /** One request, with no credentials, that follows no redirect. It goes to the proxy, or else only to `addresses`. */
  get(url: URL, addresses: string[], signal: AbortSignal): Promise<WebResponse>;
}
