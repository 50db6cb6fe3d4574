// How git changes a file between the repository and the folder. See gitattributes(5).
import { toText, type Path } from './paths.ts';
import { asInput, records, type Git } from './run-git.ts';

export interface Conversion {
  /** A configured program does it, such as LFS. */
  filter: boolean;
  /** Git itself changes its encoding, or expands `$Id$`. */
  rewrite: boolean;
  /** If git stores it with line feeds whatever it has, the ending that a checkout gives it. */
  ending: 'lf' | 'crlf' | null;
}

export async function readConversions(git: Git, paths: Path[]): Promise<Map<Path, Conversion>> {
  if (paths.length === 0) return new Map();
  const names = ['filter', 'ident', 'working-tree-encoding', 'text', 'eol'];
  const keys = String.raw`^(core\.(autocrlf|eol)|filter\..*\.(clean|process))$`;
  const [attributes, settings] = await Promise.all([
    git(['check-attr', '-z', '--stdin', ...names], { input: asInput(paths) }).then(records),
    git(['config', '-z', '--get-regexp', keys], { expect: [0, 1] }).then(records),
  ]);
  const config = new Map(
    settings.map((line) => line.split('\n')).map(([key, value = 'true']) => [key, value.toLowerCase()]),
  );
  const autocrlf = config.get('core.autocrlf') ?? 'false';
  const isOn = ['true', 'yes', 'on', '1'].includes(autocrlf);
  const native = process.platform === 'win32' ? 'crlf' : 'lf';
  const configured = config.get('core.eol')?.replace('native', native) ?? native;
  const usual = isOn || (autocrlf !== 'input' && configured === 'crlf') ? 'crlf' : 'lf';

  return new Map(
    paths.map((path, index): [Path, Conversion] => {
      // Three fields for each attribute of each path: the path, the name and the value.
      const [filter = '', ident, encoding, text, eol] = names.map(
        (_, at) => attributes[(index * names.length + at) * 3 + 2],
      );
      const ending = eol === 'lf' || eol === 'crlf' ? eol : undefined;
      const isText = text !== 'unset' && (text !== 'unspecified' || !!ending || isOn || autocrlf === 'input');
      return [
        path,
        {
          filter: config.has(`filter.${filter}.clean`) || config.has(`filter.${filter}.process`),
          rewrite: ident === 'set' || (encoding !== 'unspecified' && encoding !== 'unset'),
          ending: isText ? (ending ?? usual) : null,
        },
      ];
    }),
  );
}

/** The blob as a checkout would write it at that path. */
export const checkedOut = (git: Git, path: Path, id: string): Promise<Buffer> =>
  git(['cat-file', '--filters', `--path=${toText(path)}`, id]);
