// Awkward but ordinary repositories, and what an agent might do in each.
import { STARTER } from './sandbox.ts';

export interface Shape {
  /** Makes the repository. */
  given?: string;
  /** The agent's work in a turn before the one that is rewound. */
  earlier?: string;
  /** The agent's work in the turn that is rewound. */
  agent?: string;
  /** The folder that is open in Clew, if not the worktree's root. */
  project?: string;
  /** Paths that must be left as the agent left them, with all below. Everything else must go back. */
  stays?: string[];
  /** Paths that the report must name as not restored. */
  named?: string[];
  /** A script that must succeed after the rewind. */
  then?: string;
  /** Permissions mean nothing to root. */
  unprivileged?: true;
}

export const USUAL_WORK = 'put one.txt edited; rm two.txt; put three.txt';

const plus = (script: string) => `${STARTER}; ${script}`;
const ignoring = (script = '') =>
  plus(`put .gitignore '.env\\ndeps/\\n*.log'; save; put .env TOKEN; put deps/pkg/index.js; ${script}`);
const attributes = (line: string, script: string) => plus(`put .gitattributes '${line}'; ${script}`);
const VENDOR = 'repo vendor; (cd vendor; put lib.c; save)';
const SUBMODULE = plus(
  'repo ../origin; (cd ../origin; put mod.c; save); git -c protocol.file.allow=always submodule -q add ../origin mod; save',
);
const POINTER_FILTER = attributes(
  '*.raw filter=pointer',
  `mkdir .git/media; git config filter.pointer.required true
   git config filter.pointer.clean 'cat > .git/media/only; echo pointer'
   git config filter.pointer.smudge 'cat > /dev/null; cat .git/media/only'
   head -c 5000 /dev/urandom > photo.raw; save`,
);
const backdated = (text: string) => `put one.txt ${text}; touch -t 201905050000 one.txt`;
const HUGE = plus('dd if=/dev/null of=dump.bin bs=1048576 seek=51 2> /dev/null');

export const SHAPES: Record<string, Record<string, Shape>> = {
  'plain work': {
    'edits, deletions and new files': { agent: `${USUAL_WORK}; rm -r app` },
    'new nested folders': { agent: 'put a/b/c/deep.txt' },
    'binary and empty files': {
      given: plus('head -c 90000 /dev/urandom > noise; touch blank'),
      agent: 'echo more >> noise; put blank',
    },
    'an untracked file': { given: plus('put todo.md'), agent: 'put todo.md replaced' },
    'an untouched file keeps its time': {
      given: plus('touch -t 201905050000 app/main.js ../mark'),
      then: '[ ! app/main.js -nt ../mark ]',
    },
    'a file too large to hold in one batch': {
      given: plus('head -c 34000000 /dev/zero > model.bin'),
      agent: 'rm model.bin',
    },
  },
  'content conversion': {
    'autocrlf with LF files': { given: plus('git config core.autocrlf true') },
    'text=auto with mixed endings': {
      given: attributes('* text=auto', `save; put one.txt 'x\\r\\ny\\nz\\r'`),
    },
    'eol=crlf': { given: attributes('*.txt eol=crlf', 'save') },
    safecrlf: {
      given: plus(`git config core.autocrlf true; git config core.safecrlf true; put one.txt 'x\\r\\ny'`),
    },
    'attributes that the agent adds': { agent: `put .gitattributes '* text eol=crlf'; ${USUAL_WORK}` },
    'a working tree encoding': {
      given: attributes('*.rc working-tree-encoding=UTF-16', `printf '\\376\\377\\0o\\0k' > res.rc; save`),
      agent: 'rm res.rc',
    },
    'a filter that drops content': {
      given: attributes(
        '*.txt filter=first',
        `git config filter.first.clean 'head -1'; put one.txt 'a\\nb'; save`,
      ),
    },
    'a filter like LFS': { given: POINTER_FILTER, agent: 'put photo.raw' },
    'a filter like LFS, with its store pruned': {
      given: POINTER_FILTER,
      agent: 'put photo.raw; rm .git/media/only',
    },
    'a required filter that is not installed': {
      given: attributes(
        '*.txt filter=gone',
        'save; git config filter.gone.clean absent; git config filter.gone.required true',
      ),
    },
  },
  'modes and kinds': {
    'the executable bit': { given: plus('chmod 755 one.txt'), agent: 'chmod 644 one.txt; chmod 755 two.txt' },
    'a private file left alone': { given: plus('put id_key; chmod 600 id_key') },
    'a private folder deleted': {
      given: plus('put ssh/id; chmod 600 ssh/id; chmod 700 ssh'),
      agent: 'rm -r ssh',
    },
    'permissions alone': {
      given: plus('chmod 640 one.txt; chmod 400 two.txt'),
      agent: 'chmod 644 *.txt; chmod 600 app/main.js; chmod 750 app',
    },
    'a group-writable checkout': { given: 'umask 002; repo; starter; save' },
    links: {
      given: plus('ln -s one.txt to-file; ln -s absent to-nothing; ln -s app to-folder; save'),
      agent: 'rm to-* one.txt; ln -s two.txt to-file; put to-nothing; ln -s app fresh; ln -s two.txt one.txt',
    },
    'a folder turned into a link': { agent: 'mv app real; ln -s real app' },
    'a folder turned into a link that leads outside': {
      agent: 'put ../elsewhere/main.js theirs; rm -r app; ln -s ../elsewhere app',
      then: 'grep -q theirs ../elsewhere/main.js',
    },
    'a link turned into a folder': {
      given: ignoring('ln -s deps/pkg current; save'),
      agent: 'rm current; put current/index.js other',
    },
    'a file turned into a folder': { agent: 'rm one.txt; put one.txt/in/side' },
    'a folder turned into a file': { agent: 'rm -r app; put app' },
    'a hard link left alone': { given: plus('ln app/main.js twin'), then: '[ app/main.js -ef twin ]' },
    'a named pipe': { given: plus('mkfifo queue') },
    'a file turned into a named pipe': {
      agent: 'rm one.txt; mkfifo one.txt',
      stays: ['one.txt'],
      named: ['one.txt'],
    },
    'empty folders': {
      given: plus('mkdir -p old/er bare'),
      agent: 'rm -r old; mkdir -p new/er; put bare/file',
    },
  },
  names: {
    'accents, dashes, globs and magic': {
      given: plus(`for n in 'ñ 中文' -f '?' '[x]' ':(glob)y' ' pad ' __proto__; do put "$n" old; done`),
      agent: `for n in 'ñ 中文' -f ':(glob)y' '*.js' --force ':^z'; do put "$n" new; done; rm './?' './ pad ' __proto__`,
    },
    'newlines, quotes and tabs': {
      given: plus(`put $'two\\nlines' old`),
      agent: `rm two?lines; for n in $'a\\nb' 'say "hi"' 'back\\slash' $'a\\tb' git~1; do put "$n" new; done`,
    },
    ...(process.platform === 'linux' && {
      'bytes that are not UTF-8': {
        given: plus(`put $'caf\\351/a' old`),
        agent: `rm -r caf?; put $'\\377/\\376' new`,
      },
    }),
    'a rename of case alone': { agent: 'mv one.txt ONE.txt; mv app App' },
  },
  'ignore rules': {
    'ignored files': {
      given: ignoring(),
      agent: `${USUAL_WORK}; put .env ROTATED; put deps/more.js; put out.log`,
      stays: ['.env', 'deps', 'out.log'],
      named: ['.env', 'deps', 'out.log'],
    },
    'rules emptied': { given: ignoring(), agent: "put .gitignore ''" },
    'rules emptied, and a new file that they ignored': {
      given: ignoring('rm .env'),
      agent: "put .gitignore ''; put .env; put app/deps/x.js",
      stays: ['.env', 'app/deps'],
      named: ['.env', 'app/deps'],
    },
    'new rules over new files': {
      agent: "put .gitignore '.env\\ndeps/'; put .env; put deps/x.js",
      stays: ['.env', 'deps'],
    },
    'new rules over old files': {
      given: plus('put out/same; put out/edited; put out/deleted; touch -t 201905050000 out/same ../mark'),
      agent: 'put .gitignore out; put out/edited again; rm out/deleted; put out/new',
      stays: ['out/new'],
      then: '[ ! out/same -nt ../mark ]',
    },
    'a file ignored since an earlier turn': {
      given: plus('put dev.sqlite'),
      earlier: 'put .gitignore dev.sqlite',
      agent: `${USUAL_WORK}; put dev.sqlite grown`,
      stays: ['dev.sqlite'],
    },
    'core.excludesFile': {
      given: plus(`put ../excludes '*~'; git config core.excludesFile "$PWD/../excludes"`),
      agent: `${USUAL_WORK}; put one.txt~`,
      stays: ['one.txt~'],
    },
    'a folder that ignores itself': {
      agent: "put venv/.gitignore '*'; put venv/bin/python",
      stays: ['venv'],
    },
    'ignored files renamed': {
      given: ignoring(),
      agent: 'mv .env saved-env; mv deps deps-old',
      stays: ['.env', 'saved-env', 'deps', 'deps-old'],
      named: ['saved-env', 'deps-old'],
    },
    'an ignored file in a new folder': {
      given: ignoring(),
      agent: 'put api/server.js; put api/.env',
      stays: ['api/.env', 'api/'],
      named: ['api'],
    },
    'an ignored file in a folder that is in the way': {
      given: ignoring(),
      agent: 'rm one.txt; put one.txt/.env IRREPLACEABLE',
      then: 'grep -rq IRREPLACEABLE ../home',
    },
    'an ignored link where a folder was': {
      agent: 'mv app ../app; ln -s ../app app; put .git/info/exclude app; git rm -rq --cached app',
      then: '[ -f ../app/main.js ]',
    },
    'tracked although ignored': {
      given: ignoring('put audit.log; git add -f audit.log deps; save'),
      agent: 'put audit.log edited; rm deps/pkg/index.js',
    },
    'ignored files deleted': {
      given: ignoring(),
      agent: 'git clean -qxdf',
      stays: ['.env', 'deps'],
      named: ['.env', 'deps'],
    },
  },
  'the index': {
    'assume-unchanged': { given: plus('git update-index --assume-unchanged one.txt; put one.txt private') },
    'a sparse checkout': {
      given: plus('put docs/guide.md; save; git sparse-checkout set app'),
      agent: 'put app/main.js edited',
    },
    'a split index': {
      given: plus('git config core.splitIndex true; git update-index --split-index'),
      then: 'git ls-files',
    },
    'staged and unstaged work': {
      given: plus('put one.txt staged; git add one.txt; put one.txt unstaged; git rm -q --cached two.txt'),
    },
    'a merge in conflict': {
      given: plus(
        'git switch -qc side; put one.txt side; save; git switch -q main; put one.txt main; save; ! git merge side',
      ),
    },
    'a stale lock': { given: plus('touch .git/index.lock') },
    'a damaged index': { given: plus('put .git/index rubbish') },
    'an edit of the same size just after staging': {
      given: plus('put one.txt 1; git add one.txt; put one.txt 2'),
      agent: 'put one.txt 3',
    },
    'an edit that keeps size and time': {
      given: plus(`${backdated('1')}; git add -A`),
      agent: backdated('2'),
    },
    'edits that keep size and time, in quick succession': {
      given: plus(`${backdated('1')}; git add -A`),
      earlier: backdated('2'),
      agent: backdated('3'),
    },
  },
  'kinds of repository': {
    'a submodule with local work': {
      given: `${SUBMODULE}; put mod/mod.c mine`,
      agent: 'put mod/mod.c; put mod/new.c',
    },
    'a submodule that is not checked out': { given: `${SUBMODULE}; git submodule -q deinit -f mod` },
    'a nested repository': { given: plus(VENDOR), agent: 'put vendor/lib.c edited; put vendor/new.c' },
    'a nested repository with no commit': {
      given: plus('repo vendor; put vendor/lib.c'),
      agent: `${USUAL_WORK}; put vendor/lib.c edited`,
    },
    'a repository that the agent makes': { agent: VENDOR },
    'a repository with no commit that the agent makes': { agent: 'repo vendor; put vendor/lib.c' },
    'a nested repository renamed': {
      given: plus(VENDOR),
      agent: 'mv vendor third-party',
      then: 'git -C vendor show HEAD:lib.c',
    },
    'a nested repository deleted': {
      given: plus(VENDOR),
      agent: 'rm -rf vendor',
      stays: ['vendor/.git'],
      named: ['vendor/.git'],
    },
    'a linked worktree': {
      given: `mkdir ../first; (cd ../first; ${STARTER}; git worktree add -q ../project); put one.txt mine`,
      agent: `${USUAL_WORK}; git -C ../first gc -q --prune=now`,
    },
    'no commit yet': { given: 'repo; starter' },
    'no file yet': { given: 'repo', agent: 'starter' },
    'SHA-256': { given: 'repo --object-format=sha256; starter; save; git gc -q' },
    'a project below the root': {
      project: 'app',
      agent: 'put main.js edited; put util.js; put ../one.txt edited',
    },
    'signed commits': { given: plus('git config commit.gpgSign true; git config gpg.program false') },
    'hooks and a file monitor': {
      given: plus(`for hook in reference-transaction post-index-change monitor; do
          put .git/hooks/$hook "#!/bin/sh\\necho ran >> '$PWD/.git/trace'"; chmod +x .git/hooks/$hook
        done; git config core.fsmonitor .git/hooks/monitor`),
      then: '[ ! -e .git/trace ]',
    },
  },
  'the agent runs git': {
    commit: { given: plus('put one.txt mine'), agent: `${USUAL_WORK}; save` },
    switch: {
      given: plus('git switch -qc side; put side.txt; rm two.txt; save; git switch -q main'),
      agent: 'git switch -q side',
    },
    'reset, clean and gc': {
      given: plus('git gc -q; put one.txt mine; put draft.txt'),
      agent:
        'git reset -q --hard; git clean -qdf; git reflog expire --all --expire=now; git gc -q --prune=now',
    },
  },
  'what cannot be read or held': {
    'an unreadable file': { unprivileged: true, given: plus('put sealed; chmod 0 sealed') },
    'a file that becomes readable': {
      unprivileged: true,
      given: plus('put sealed; chmod 0 sealed'),
      agent: 'chmod 644 sealed',
      stays: ['sealed'],
    },
    'a folder that becomes readable': {
      unprivileged: true,
      given: plus('put db/table; chmod 0 db'),
      agent: `${USUAL_WORK}; chmod 755 db`,
      stays: ['db'],
    },
    'a folder that becomes unreadable': {
      unprivileged: true,
      agent: 'chmod 0 app',
      stays: ['app'],
      named: ['app'],
    },
    'read-only folders': {
      unprivileged: true,
      given: plus('chmod 555 app'),
      agent: 'put app/main.js edited; put cache/mod/file; chmod -R a-w cache',
    },
    'a huge file left alone': { given: HUGE },
    'a huge file overwritten': {
      given: HUGE,
      agent: 'put dump.bin',
      stays: ['dump.bin'],
      named: ['dump.bin'],
    },
  },
};
