import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { withTrust } from '../../store/settings/project-settings.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { offersFor } from './offers.ts';
import { decide } from './permission.ts';
import { anchorsOf } from './rule-sources.ts';
import { parseRule } from './rule.ts';
import { isSecretFile } from './secret-files.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'clew-test-')));
const [home, folder] = [join(root, 'home'), join(root, 'home', 'app')];
writeFiles(folder, {
  'src/a.ts': '',
  '.env': '',
  'secrets/k.txt': '',
  'docs/a.md': '',
  '../notes/n.txt': '',
});
symlinkSync('../notes', join(folder, 'out'));
symlinkSync('.env', join(folder, 'config'));
afterAll(() => rmSync(root, { recursive: true }));

const anchors = anchorsOf(folder, home);
function policy({ allow = [], ask = [], deny = [], ...rest } = {}) {
  const rules = Object.entries({ allow, ask, deny }).flatMap(([verdict, texts]) =>
    texts.flatMap((text) => parseRule(text, verdict, anchors)),
  );
  const fixed = { grants: [], trusted: [], hidden: [], shell: 'bash', exists: existsSync };
  return { ...anchors, ...fixed, mode: 'ask', rules, readable: [folder], sandboxProblem: null, ...rest };
}
const command = (text: string, rest = {}) => ({ kind: 'command', command: text, folder, ...rest });
const verdictOf = (action, given = {}) =>
  decide('tool', typeof action === 'string' ? command(action) : action, policy(given)).verdict;
/** Those of the commands that do not get the verdict. */
const without = (verdict: string, commands: string[], given = {}) =>
  commands.filter((text) => verdictOf(text, given) !== verdict);

describe('modes', () => {
  const ACTIONS = {
    read: { kind: 'read', path: 'src/a.ts' },
    secret: { kind: 'read', path: '.env' },
    outside: { kind: 'read', path: '/etc/hosts' },
    edit: { kind: 'edit', path: 'src/a.ts', diff: '' },
    hook: { kind: 'edit', path: 'lib/.GIT/hooks/pre-commit', diff: '' },
    rules: { kind: 'edit', path: '.claude/settings.json', diff: '' },
    look: command('git status'),
    make: command('make'),
    leave: command('make', { unsandboxed: true }),
    typed: command('rm x', { typed: true }),
    host: { kind: 'fetch', host: 'example.com', port: 443 },
    mcp: { kind: 'tool', name: 'make', id: 'mcp__s__make', input: '{}' },
    setup: { kind: 'trust', name: 'Set-up', source: 'setup.sh', content: 'make' },
  };
  const having = (verdict, given) =>
    Object.keys(ACTIONS)
      .filter((name) => verdictOf(ACTIONS[name], given) === verdict)
      .join(' ');

  test.each([
    [{ mode: 'plan' }, 'read look typed', 'edit hook rules make leave mcp'],
    [
      { mode: 'plan', allow: ['Bash', 'Edit', 'mcp__s'] },
      'read look typed',
      'edit hook rules make leave mcp',
    ],
    [{}, 'read look typed', ''],
    [{ mode: 'accept_edits' }, 'read edit look typed', ''],
    [{ mode: 'auto' }, 'read edit look make typed', ''],
    [{ mode: 'auto', sandboxProblem: 'None here.' }, 'read edit look typed', ''],
    [{ mode: 'allow_all' }, 'read secret outside edit hook rules look make leave typed host mcp', ''],
    [
      { mode: 'allow_all', ask: ['Bash(make)', 'Read'], deny: ['mcp__*'] },
      'edit hook rules look typed host',
      'mcp',
    ],
    [
      { mode: 'allow_all', deny: ['*'] },
      'typed',
      'read secret outside edit hook rules look make leave host mcp',
    ],
    [{ allow: ['Read', 'Edit', 'Bash', 'WebFetch'] }, 'read outside edit look make leave typed host', ''],
    [{ grants: [{ kind: 'command', target: 'make' }] }, 'read look make leave typed', ''],
    [{ grants: [{ kind: 'command', target: 'make' }], ask: ['Bash(make)'] }, 'read look typed', ''],
    [{ grants: [{ kind: 'edit', target: 'src/a.ts' }] }, 'read look typed', ''],
    [{ trusted: withTrust([], ACTIONS.setup) }, 'read look typed setup', ''],
    [{ trusted: withTrust([], { ...ACTIONS.setup, content: 'make all' }) }, 'read look typed', ''],
    [{ remote: { tools: [] } }, 'read typed', ''],
    [{ remote: { tools: ['tool'] } }, 'read edit look make leave typed host mcp', ''],
  ])('under %j it allows "%s", denies "%s", and asks about the rest', (given, allowed, denied) => {
    expect([having('allow', given), having('deny', given)]).toEqual([allowed, denied]);
  });
});

test('commands that only look need no approval', () => {
  const looks = [
    ...[
      'pwd',
      'ls',
      'ls -la src',
      `ls "${folder}/src" docs`,
      'ls ~/app',
      'cd src && ls',
      `cd ${folder} && git status`,
    ],
    ...[
      'git status -sb',
      'git --no-pager log --oneline -n 5',
      'git -C src log -3 --stat -- a.ts',
      'git diff --cached',
    ],
    ...[
      'git log --format="%h %s" main..HEAD | head -5',
      'git diff HEAD~1 2>&1 | tail -n 20',
      'git show HEAD:src/a.ts',
    ],
    'git log | grep -iE "fix|bug"',
    ...['git branch -avv', 'git branch --list "fix*"', 'git status; git diff\nls 2>/dev/null | wc -l'],
  ];
  expect(without('allow', looks)).toEqual([]);
  expect(without('allow', looks, { mode: 'plan' })).toEqual([]);
});

test('rules follow a command from folder to folder, and ask where they lose it', () => {
  const given = {
    mode: 'allow_all',
    deny: ['Read(./docs/a.md)', 'Edit(/build/**)', 'Read(~/.x)', 'Bash(git push:*)'],
  };
  const denied = [
    ...['cd src && cd ../docs && cat a.md', 'cd docs; cat a.md', 'pushd docs && cat a.md', 'cd && cat .x'],
    ...[`sh -c 'cd docs; cat a.md'`, `sh -c 'cat < docs/a.md'`, 'mkdir build && cd build && touch a'],
    ...['cd none || cat docs/a.md', 'cd src | cat docs/a.md', 'cd src && ls; cat docs/a.md', '! git push'],
  ];
  expect(without('deny', denied, given)).toEqual([]);
  const unknown = ['cd "$D" && cat a.md', 'cd - && cat a.md', 'popd; rm a', 'grep x docs/*'];
  expect(without('ask', unknown, given)).toEqual([]);
  expect(
    without('allow', ['cd src && cat docs/a.md', 'cd "$D" && make all', 'grep -n "$X" src/a.ts'], given),
  ).toEqual([]);
  expect(without('allow', ['cd src && ls ..', 'cd src && cd .. && git status'])).toEqual([]);
  expect(without('ask', ['cd && ls', 'cd - && ls', 'cd src; ls ..'], { allow: ['Bash(cd:*)'] })).toEqual([]);
});

test('commands that could do more than look, or look elsewhere, ask', () => {
  const others = [
    ...[
      'ls ..',
      'ls ~',
      'ls ~root',
      ...['grep x .env', 'grep -r x', 'grep -f .env', 'grep -ex .env', 'grep -- -i .env'],
      'ls /etc',
      'ls out',
      'ls out/../notes',
      'ls -RL',
      'cd out && ls',
      'cd',
      'cd - && ls',
    ],
    ...[
      'ls $HOME',
      'ls $(rm x)',
      'ls `rm x`',
      'ls <(rm x)',
      'ls *',
      'ls {.,..}',
      'ls > a',
      'ls &',
      '(ls)',
      './ls',
      'ls "',
    ],
    ...[
      'ls; rm x',
      'ls | sh',
      'ls\nrm x',
      'PATH=. ls',
      'PATH=.; ls',
      'head .env',
      'head 5',
      'tail -f',
      'ls >&file',
    ],
    ...[
      'git diff --output=a',
      'git diff --out=a',
      'git diff --ext-diff',
      'git diff --no-index a b',
      'git diff ../x ../y',
    ],
    ...[
      'git log --show-signature',
      'git log --format=%G?',
      'git log --grep -- --output=a',
      'git diff --text',
    ],
    ...[
      'git show HEAD:.env',
      'git show :0:.env',
      'git diff .env',
      'git log -p -- config',
      'git -C .. status',
    ],
    ...[
      'git branch new',
      'git branch -D main',
      'git branch -v new',
      'git -c core.pager=x log',
      'git status -v',
      'git',
    ],
  ];
  expect(without('ask', others)).toEqual([]);
  expect(verdictOf('ls src', { hidden: [join(folder, 'src')] })).toBe('ask');
  expect(without('ask', ['git status', 'ls; ls', 'ls $x'], { shell: 'powershell' })).toEqual([]);
});

test('a rule allows only literal words, and must cover every part', () => {
  const allow = [
    'Bash(npm test:*)',
    'Bash(make)',
    'Bash(git * main)',
    'Bash(cat *)',
    'Bash(find:*)',
    'Bash(echo $PWD)',
  ];
  const covered = [
    ...[
      'npm test',
      'npm  test -- -t "a b"',
      "'npm' test",
      'npm test && make',
      'timeout 30 npm test 2>&1 | tail -5',
    ],
    ...['git merge main', 'cd src && make', 'cat src/a.ts', 'find . -name "*.ts"', 'echo $PWD'],
  ];
  const uncovered = [
    ...[
      'npm testing',
      'make all',
      'npm test && rm x',
      'npm test $(rm x)',
      'npm test > .bashrc',
      'npm test &',
    ],
    ...[
      'NODE_OPTIONS=-r npm test',
      'cd .. && make',
      'for f in a; do make; done',
      'find . -delete',
      'echo $PWD; make',
    ],
    ...['cat .env', 'cat config', 'npm test --env-file=.env', 'make() { rm x; }; make'],
  ];
  expect(without('allow', covered, { allow })).toEqual([]);
  expect(without('ask', uncovered, { allow })).toEqual([]);
});

describe('a deny rule', () => {
  const given = { mode: 'allow_all', deny: ['Bash(git push:*)', 'Bash(rm -rf *)'] };

  test('is found behind variables, options, wrappers and other shells', () => {
    const denied = [
      ...[
        'git push',
        'CI=true git push -f',
        'git -C dir push',
        'git -c a=b --no-pager push',
        '/usr/bin/git push',
      ],
      ...[
        'g\\it "push"',
        'ls && (git push)',
        'echo $(git push)',
        'if true; then git push; fi',
        'env A=1 git push',
      ],
      ...[
        'sudo -u me timeout 5 git push',
        'bash -lc "ls; git push"',
        "eval 'git push'",
        "trap 'git push' EXIT",
      ],
      ...[
        'find . -exec rm -rf {} +',
        'cat <<END\n$(git push)\nEND',
        'ls | xargs rm -rf',
        'f() { git push; }',
      ],
    ];
    expect(without('deny', denied, given)).toEqual([]);
  });

  test('asks where it cannot be checked, and is silent where it plainly does not apply', () => {
    const unclear = [
      '$c push',
      'git $verb',
      'eval "$x"',
      'bash -c "$x"',
      'echo x | sh',
      'rm -fr x',
      'rm x -r -f',
      'ls "',
    ];
    expect(
      without(
        'ask',
        [...unclear, 'git -c alias.p=push p', 'echo push | xargs git', 'x'.repeat(200_000)],
        given,
      ),
    ).toEqual([]);
    const clear = [
      'git commit -m push',
      'git log $rev',
      'echo git push',
      'rm -r x',
      'bash test.sh',
      'npm test $(pwd)',
    ];
    expect(without('allow', clear, given)).toEqual([]);
  });

  test('for files also binds the commands that name them', () => {
    const files = { mode: 'allow_all', deny: ['Read(./secrets/**)', 'Edit(docs/**)'] };
    const denied = [
      'cat secrets/k.txt',
      'wc < secrets/k.txt',
      'cd secrets && cat k.txt',
      'echo > docs/b.md',
      'rm -r docs',
    ];
    expect(without('deny', denied, files)).toEqual([]);
    expect(
      without('ask', ['cat secret?/*', 'grep x secrets/k.txt', 'sed -i s/a/b/ docs/a.md'], files),
    ).toEqual([]);
    expect(without('allow', ['cat docs/a.md', 'echo $x > /dev/null', 'make'], files)).toEqual([]);
  });

  test('lets through nothing in which real bash runs the program', () => {
    const wrap = fc.constantFrom(
      ...[
        '(@)',
        '{ @; }',
        'true && @',
        '@ | cat',
        ': $(@)',
        ': "$(@)"',
        'cat <(@)',
        'A=$(@) true',
        '! @',
        'time @',
      ],
      ...[
        'for i in 1; do @; done',
        'case a in a) @;; esac',
        'f() { @; }; f',
        ': ${U:-$(@)}',
        '[[ $(@) ]]',
        ': $(($(@)+1))',
      ],
      ...[
        'cat <<< "$(@)"',
        'eval #',
        'bash -c #',
        'env sh -c #',
        'echo # | bash',
        'trap # EXIT',
        'c=#; eval "$c"',
      ],
    );
    const call = fc.constantFrom(
      'mark it',
      'A=1 mark it',
      "ma''rk 'it'",
      'command mark it',
      'm=mark; $m it',
      'echo it | xargs mark',
    );
    writeFileSync(join(root, 'mark'), '#!/bin/sh\necho "$1" >&3\n', { mode: 0o755 });
    const scripts = fc
      .sample(fc.tuple(call, fc.array(wrap, { maxLength: 3 })), { seed: 16, numRuns: 120 })
      .map(([inner, wraps]) =>
        wraps.reduce(
          (text, outer) =>
            outer.replace(/[@#]/, (mark) =>
              mark === '@' ? ` ${text} ` : `'${text.replaceAll("'", "'\\''")}'`,
            ),
          inner,
        ),
      );
    const options = { env: { PATH: `${root}:${process.env.PATH}` }, stdio: ['ignore', 'pipe', 'ignore'] };
    const runs = (script) =>
      execFileSync('bash', ['-c', 'bash -c "$0" 3>&1 >/dev/null 2>&1; true', script], options).includes('it');
    const real = scripts.filter(runs);
    expect(real.length).toBeGreaterThan(100);
    expect(
      real.filter((text) => verdictOf(text, { mode: 'allow_all', deny: ['Bash(mark it)'] }) === 'allow'),
    ).toEqual([]);
  });
});

test.each([
  ['Read(.env)', ['.env', 'src/.env'], ['../.env', '.envy']],
  ['Read(./secrets/**)', ['secrets', 'secrets/a/b', 'SECRETS/a', 'src/secrets/a'], ['secrets.txt']],
  ['Read(/src/*.ts)', ['src/a.ts'], ['lib/src/a.ts', 'src/x/a.ts']],
  ['Read(~/notes/**)', [`${home}/notes/n.txt`], ['notes/n.txt']],
  ['Read(/out/n.txt)', [`${home}/notes/n.txt`], [`${home}/notes/m.txt`]],
  [`Read(/${root}/**/*.log)`, ['a.log', `${root}/b.log`], ['/var/a.log']],
])('%s denies %j and not %j', (rule, denied, others) => {
  const isDenied = (path) => verdictOf({ kind: 'read', path }, { deny: [rule] }) === 'deny';
  expect([...denied, ...others].filter(isDenied)).toEqual(denied);
});

test('a rule that allows stays where it is anchored, and a link does not carry it out', () => {
  const edit = (path, given?) => ({ kind: 'edit', path, given, diff: '' });
  const allow = ['Edit(docs/**)', 'Read(out/**)'];
  expect(
    [edit('docs/a.md'), edit('src/docs/a.md'), edit('src/a.ts', 'docs/link')].map((action) =>
      verdictOf(action, { allow }),
    ),
  ).toEqual(['allow', 'ask', 'ask']);
  expect(verdictOf({ kind: 'read', path: `${home}/notes/n.txt`, given: 'out/n.txt' }, { allow })).toBe('ask');
  expect(verdictOf(edit('src/a.ts', 'docs/link'), { mode: 'allow_all', deny: ['Read(docs/**)'] })).toBe(
    'deny',
  );
});

test.each([
  ['example.com', ['example.com', 'EXAMPLE.com.'], ['a.example.com', 'example.com.test']],
  ['*.example.com', ['a.example.com', 'a.b.example.com'], ['example.com', 'badexample.com']],
  ['example.*', ['example.org'], ['example.evil.test']],
  ['localhost:443', ['localhost'], []],
  ['localhost:5432', [], ['localhost']],
])('WebFetch(domain:%s) allows %j and not %j', (domain, allowed, others) => {
  const isAllowed = (host) =>
    verdictOf({ kind: 'fetch', host, port: 443 }, { allow: [`WebFetch(domain:${domain})`] }) === 'allow';
  expect([...allowed, ...others].filter(isAllowed)).toEqual(allowed);
});

test('a malformed rule is refused, and one for a tool that Clew lacks is about nothing', () => {
  for (const text of ['Bash(rm', 'Bash()', 'npm test', 'WebFetch(example.com)', '*', 'mcp__*'])
    expect(() => parseRule(text, 'allow', anchors), text).toThrow();
  expect(parseRule('Agent(Explore)', 'deny', anchors)).toEqual([]);
});

test('secret files are told from their templates and namesakes', () => {
  const secret = [
    '.env',
    'a/.env.local',
    'prod.env',
    'k.PEM',
    '/h/.ssh/id_ed25519',
    '/h/.aws/credentials',
    '/proc/1/environ',
  ];
  const plain = [
    '.env.example',
    '.env/lib/a.py',
    'id_rsa.pub',
    'credentials/index.ts',
    'src/secrets.ts',
    'key.ts',
    '.',
    '/',
  ];
  expect([...secret, ...plain].filter(isSecretFile)).toEqual(secret);
});

describe('an approval offers', () => {
  const offers = (action, given = {}) =>
    offersFor('tool', typeof action === 'string' ? command(action) : action, policy(given), []);

  test.each([
    ['npm test -- --watch=false', ['Bash(npm test:*)']],
    ['git status && npm run build 2>&1 | tail -5', ['Bash(npm run build:*)']],
    ['timeout 60 pytest -x tests', ['Bash(pytest:*)']],
    ['CI=true cargo test --all', ['Bash(CI=true cargo test:*)']],
    ['git add -A && git commit -m "Fix it"', ['Bash(git add:*)', 'Bash(git commit:*)']],
    ['python3 -m pytest -q', ['Bash(python3 -m pytest:*)']],
    ['node --test test/', ['Bash(node --test:*)']],
    ['npx vitest run', ['Bash(npx vitest:*)']],
    ['node -e "1"', ['Bash(node -e "1")']],
    ['git -C src commit', ['Bash(git -C src commit)']],
    ['git push origin main', ['Bash(git push origin main)']],
    ['rm -rf build', ['Bash(rm -rf build)']],
    ['npm test > out.log', ['Bash(npm test > out.log)']],
    ['rm *.o', []],
    ['cat .env', []],
    [{ kind: 'read', path: '.env' }, []],
    [{ kind: 'read', path: `${home}/notes/n.txt` }, ['Read(~/notes/**)']],
    [{ kind: 'read', path: `${home}/[a].txt` }, ['Read(~/\\[a\\].txt)']],
    [{ kind: 'write', path: `${home}/notes` }, ['Edit(~/notes/**)']],
    [{ kind: 'write', path: `${home}/[a]` }, ['Edit(~/\\[a\\])']],
    [{ kind: 'fetch', host: 'example.com', port: 443 }, ['WebFetch(domain:example.com)']],
    [{ kind: 'fetch', host: 'localhost', port: 5432 }, ['WebFetch(domain:localhost:5432)']],
    [{ kind: 'tool', name: 'git: log', id: 'mcp__git__log', input: '' }, ['mcp__git__log']],
  ])('for %j the rules %j', (action, rules) => expect(offers(action).rules).toEqual(rules));

  test('only what would let the action through', () => {
    expect(offers('make')).toMatchObject({ thread: true, mode: 'auto' });
    expect(offers('make', { sandboxProblem: 'None here.' }).mode).toBeUndefined();
    expect(offers({ kind: 'edit', path: 'a', diff: '' })).toEqual({
      thread: false,
      rules: [],
      mode: 'accept_edits',
    });
    expect(offers('make', { ask: ['Bash(make)'] })).toEqual({ thread: false, rules: [] });
  });
});
