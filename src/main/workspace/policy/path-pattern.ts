// The path in a Read or Edit rule: a gitignore pattern, under a folder that its first characters choose.
import { join, relative, resolve, sep } from 'node:path';
import ignore from 'ignore';
import { isWithin } from '../../disk/folders.ts';

export interface Anchors {
  /** For `path` and `./path`. */
  folder: string;
  /** For `/path`. */
  source: string;
  /** For `~/path`. */
  home: string;
  /** Resolves links, as actions name files by their real paths. */
  realPath: (path: string) => string;
}

export interface PathPattern {
  base: string;
  /** From `base`, in gitignore's syntax. Null if it is `base` itself, with all that is in it. */
  glob: string | null;
  matches(path: string): boolean;
}

const ESCAPED = /\\(.)/g;
const isWild = (part: string) => /[*?[]/.test(part.replace(ESCAPED, ''));
const ONE_FOLDER = /^[^/]+\/\*\*$/;

/** Windows's `C:\Users` is `//c/Users` in a rule. */
const fromRoot = (path: string): [string, string] =>
  process.platform === 'win32' && /^[a-z]\//i.test(path)
    ? [`${path.charAt(0)}:\\`, path.slice(1)]
    : [resolve('/'), `/${path}`];

function anchored(pattern: string, { folder, source, home }: Anchors, restricts: boolean): [string, string] {
  if (pattern.startsWith('//')) return fromRoot(pattern.slice(2));
  if (/^~(\/|$)/.test(pattern)) return [home, pattern.slice(1) || '/'];
  if (pattern.startsWith('/')) return [source, pattern];
  const own = pattern.replace(/^\.\//, '');
  // As in Claude Code, a bare name matches at any depth, and so does one folder in a rule that restricts.
  const floats = own !== '.' && own !== '..' && (!/\/./.test(own) || (restricts && ONE_FOLDER.test(own)));
  return [folder, floats && (restricts || own === pattern) ? `/**/${own}` : `/${own}`];
}

export function pathPattern(pattern: string, anchors: Anchors, restricts: boolean): PathPattern {
  const [anchor, path] = anchored(pattern, anchors, restricts);
  const parts = path.split('/').filter(Boolean);
  // Whatever covers all that is in a folder covers listing and searching it.
  if (parts.at(-1) === '**') parts.pop();
  const wild = parts.findIndex(isWild);
  const literal = join(
    anchor,
    ...(wild === -1 ? parts : parts.slice(0, wild)).map((part) => part.replace(ESCAPED, '$1')),
  );
  // A link in a repository must not carry an allow rule to where it points.
  const base = restricts || !isWithin(anchors.folder, literal) ? anchors.realPath(literal) : literal;
  const glob = wild === -1 ? null : `/${parts.slice(wild).join('/')}`;
  const matcher = ignore({ ignorecase: restricts }).add(glob ?? []);
  const under = (folder: string, file: string) =>
    isWithin(folder, file) &&
    (glob === null || (file !== folder && matcher.ignores(relative(folder, file).replaceAll(sep, '/'))));
  return { base, glob, matches: (file) => under(base, file) || (base !== literal && under(literal, file)) };
}

/** The pattern for this very path, in a rule that is saved for the project at `folder`. */
export function patternOf(path: string, { folder, home }: Pick<Anchors, 'folder' | 'home'>): string {
  const [mark, rest] = isWithin(folder, path)
    ? ['/', relative(folder, path)]
    : isWithin(home, path)
      ? ['~/', relative(home, path)]
      : ['//', path.replace(/^\/|(?<=^[a-z]):/i, '')];
  return mark + rest.replaceAll(sep, '/').replace(/[*?[\]\\]/g, '\\$&');
}
