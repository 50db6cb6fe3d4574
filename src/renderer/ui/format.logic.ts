import { countOf } from '../../shared/text.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export function compact(count: number): string {
  if (count < 1000) return String(count);
  const [scaled, unit] =
    count < 999_500 ? [count / 1e3, 'k'] : count < 999_500_000 ? [count / 1e6, 'M'] : [count / 1e9, 'G'];
  return `${Number(scaled.toFixed(scaled < 100 ? 1 : 0))}${unit}`;
}

export const bytes = (size: number): string => compact(size).replace(/([kMG]?)$/, ' $1B');

export const dollars = (usd: number): string => (usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`);

export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${Number((ms / 1000).toFixed(1))} s`;
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

const shortDate = (date: Date, now: Date) =>
  date.toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    year: date.getFullYear() === now.getFullYear() ? undefined : 'numeric',
  });

/** Counts midnights, so a day of 23 or 25 hours is still one day. */
const daysBetween = (date: Date, now: Date) =>
  Math.round((new Date(now).setHours(0, 0, 0, 0) - new Date(date).setHours(0, 0, 0, 0)) / DAY);

export function timeLabel(at: string, now: Date): string {
  const date = new Date(at);
  const time = date.toLocaleString(undefined, { hour: 'numeric', minute: '2-digit' });
  return daysBetween(date, now) === 0 ? time : `${shortDate(date, now)}, ${time}`;
}

export function ago(at: string, now: Date): string {
  const elapsed = now.getTime() - Date.parse(at);
  if (elapsed < MINUTE) return 'just now';
  if (elapsed < HOUR) return `${Math.floor(elapsed / MINUTE)} min ago`;
  if (elapsed < DAY) return `${Math.floor(elapsed / HOUR)} h ago`;
  if (elapsed < 7 * DAY) return `${countOf(Math.floor(elapsed / DAY), 'day')} ago`;
  return shortDate(new Date(at), now);
}

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

export function withTilde(path: string, userFolder: string): string {
  const rest = path.slice(userFolder.length);
  return path.startsWith(userFolder) && /^([\\/]|$)/.test(rest) ? `~${rest}` : path;
}

export const firstLine = (text: string): string => text.trimStart().slice(0, 200).split('\n', 1).join('');

/** Spells out the characters that could make a command or an edit look like another. */
export const revealHidden = (text: string): string =>
  text.replace(
    /(?![\n\t]|\r\n|\r$)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029]/gu,
    (hidden) => `‹U+${hidden.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`,
  );

/** Whether the text holds every word of the query. */
export function matches(text: string, query: string): boolean {
  const haystack = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}

/** For a time that is counted while it passes. */
export function elapsed(ms: number): string {
  const seconds = Math.max(Math.floor(ms / 1000), 0);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes > 0 ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}
