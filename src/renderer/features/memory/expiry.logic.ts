/** The value of a date field for an expiry, in local time. */
export function toDay(expiresAt: string | null): string {
  if (expiresAt === null) return '';
  const time = new Date(expiresAt);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** A note lasts to the end of the chosen day. */
export const toExpiry = (day: string): string | null =>
  day === '' ? null : new Date(`${day}T23:59:59`).toISOString();
