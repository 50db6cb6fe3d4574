import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { expect, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { inAuto, serve, shell } from './testing/auto.ts';

const page = async (port) => (await fetch(`http://127.0.0.1:${port}/`)).text();

describe.runIf(process.platform === 'linux')("the sandbox's network", () => {
  test("asks once for a host while its connections wait, and goes through the user's proxy", async ({
    world,
  }) => {
    using proxy = await serve();
    const tunnels = [];
    proxy.server.on('connect', ({ url, headers }, socket) => {
      tunnels.push([url, headers['proxy-authorization']]);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.once('data', () => socket.end('HTTP/1.0 200 OK\r\n\r\ntunnelled'));
    });
    const core = world.reopen({ http_proxy: `http://me:p%40ss@127.0.0.1:${proxy.port}` });
    const thread = inAuto({ ...world, core });
    thread.answer = ({ action }) => {
      if (action.host === 'other.test') return { choice: 'deny', reason: 'No.' };
      expect(proxy.requests).toEqual([]);
      world.clock.advance(3_600_000 - 1);
      return 'always';
    };
    const [many, tunnel, other] = await thread.run(
      'curl -s -Z --parallel-immediate "http://packages.test/[1-20]" 2>/dev/null',
      'curl -s -p http://packages.test:443/',
      'curl -s -o /dev/null http://other.test/ http://other.test/again >/dev/null',
    );
    expect([many, tunnel]).toEqual(['served'.repeat(20), 'tunnelled']);
    expect(tunnels).toEqual([['packages.test:443', `Basic ${btoa('me:p@ss')}`]]);
    expect(other).toBe('[The sandbox blocked a connection to other.test. Denied. No.]\n');
    expect(proxy.requests).toHaveLength(20);
    expect(thread.asked).toEqual(['packages.test', 'other.test'].map((host) => ({ kind: 'fetch', host })));
  });

  test("takes every spelling of the machine's localhost for one host, port by port", async ({ world }) => {
    using granted = await serve();
    using other = await serve();
    const thread = inAuto(world);
    thread.answer = ({ action }) =>
      action.port === granted.port ? 'always' : { choice: 'deny', reason: '' };
    const [direct, proxied] = await thread.run(
      `curl -s localhost:${granted.port}`,
      `curl -sf --noproxy '' 127.0.0.1:${granted.port} 127.0.0.1:${other.port} localhost:${other.port} 0x7f.1:${other.port}`,
    );
    expect([direct, proxied.includes('served')]).toEqual(['served', true]);
    expect(thread.asked).toEqual(
      [granted, other].map(({ port }) => ({ kind: 'fetch', host: 'localhost', port })),
    );
    expect(other.requests).toEqual([]);
  });

  test('installs a package, keeps it in a cache, and runs the tests', async ({ world }) => {
    writeFiles(world.root, {
      'source/package/package.json': '{"name":"adder","version":"1.0.0"}',
      'source/package/index.js': 'module.exports = (a, b) => a + b;',
    });
    execFileSync('tar', ['czf', 'adder.tgz', 'package'], { cwd: join(world.root, 'source') });
    using registry = await serve(({ url, headers }, response) => {
      if (url.endsWith('.tgz')) return response.end(readFileSync(join(world.root, 'source/adder.tgz')));
      const version = {
        name: 'adder',
        version: '1.0.0',
        dist: { tarball: `http://${headers.host}/adder.tgz` },
      };
      response.end(JSON.stringify({ name: 'adder', versions: { '1.0.0': version } }));
    });
    const settings = `registry=http://127.0.0.1:${registry.port}/\naudit=false\n_authToken=PRIVATE\n`;
    writeFiles(world.root, { '.npmrc': settings });
    world.commit({
      '.gitignore': 'node_modules/\n',
      'package.json': JSON.stringify({ dependencies: { adder: '1' }, scripts: { test: 'node test.js' } }),
      'test.js': "console.log('sum', require('adder')(1, 2));",
    });
    const thread = inAuto(world);
    thread.answer = () => 'once';
    expect((await thread.run('npm install'))[0]).toContain('added 1 package');
    expect((await thread.run('rm -r node_modules && npm ci --offline && npm test'))[0]).toContain('sum 3');
    expect(thread.asked).toEqual([{ kind: 'fetch', host: 'localhost', port: registry.port }]);
  });

  test("forwards each thread's dev server, and says what a program could not ask between turns", async ({
    world,
  }) => {
    using database = await serve();
    const free = await serve();
    free[Symbol.dispose]();
    world.write({
      'server.js': `require('http').createServer((request, response) => {
        if (request.url === '/') return response.end(process.argv[2]);
        require('http').get('http://127.0.0.1:${database.port}', () => response.end('reached')).on('error', () => response.end('refused'));
      }).listen(${free.port}, process.argv[3])`,
    });
    const [first, second] = [inAuto(world), inAuto(world)];
    const wait = `until curl -s localhost:${free.port}; do sleep 0.05; done`;
    const portsOf = async ({ id }) => (await world.core.programs.of(id)[0].describe()).ports;

    expect((await first.run(shell({ command: 'node server.js one ::1', background: true }), wait))[1]).toBe(
      'one',
    );
    await expect.poll(() => portsOf(first)).toEqual([free.port]);
    expect((await second.run('node server.js two 127.0.0.1 &', wait))[1]).toBe('two');
    await expect.poll(() => portsOf(second)).toHaveLength(1);
    expect([await page(free.port), await page((await portsOf(second))[0])]).toEqual(['one', 'two']);

    expect(await (await fetch(`http://127.0.0.1:${free.port}/database`)).text()).toBe('refused');
    expect([first.asked, database.requests]).toEqual([[], []]);
    const [log] = await first.run({
      call: 'read_program',
      input: { id: world.core.programs.of(first.id)[0].id },
    });
    expect(log).toContain(
      `blocked a connection to localhost:${database.port}. Clew can ask the user only while`,
    );

    first.answer = () => 'once';
    expect(await first.run(`curl -s localhost:${free.port}/database`)).toEqual(['reached']);

    await world.core.close();
    await expect(page(free.port)).rejects.toThrow();
  });
});
