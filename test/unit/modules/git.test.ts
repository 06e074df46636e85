import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { localHost } from './harness.ts';

const { run, write, at, shellWith } = localHost();

test.skipIf(spawnSync('git').error)(
  'credentials in the URL reach the server, and no argument list or file',
  async () => {
    write('origin/f', 'x');
    const script =
      'git init -q; git add f; git -c user.name=a -c user.email=a@a.test commit -qm a; git update-server-info';
    execFileSync('sh', ['-ec', script], { cwd: at('origin') });
    const server = createServer(({ url, headers }, response) => {
      const file = at(`origin/.git${url.split('?')[0]}`);
      if (headers.authorization !== `Basic ${btoa('me:hu@sh')}`)
        response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
      else if (existsSync(file)) response.end(readFileSync(file));
      else response.writeHead(404).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());

    const args = { repo: `http://me:hu%40sh@127.0.0.1:${server.address().port}/`, dest: 'clone' };
    // git's trace lists the arguments of every program that it starts.
    const more = { shell: shellWith([`GIT_TRACE=${at('trace')}`]) };
    const outcomes = [await run('git', args, more), await run('git', args, more)];
    expect(outcomes.map(({ did, failure }) => [did.length, failure])).toEqual([
      [1, undefined],
      [0, undefined],
    ]);
    const [trace, config] = ['trace', 'clone/.git/config'].map((name) => readFileSync(at(name), 'utf8'));
    expect(trace).toContain('remote-http');
    expect(trace + config + JSON.stringify(outcomes)).not.toMatch(/hu(@|%40)sh/);
  },
);
