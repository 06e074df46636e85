// Prints the figures in docs/ssh.md: npx tsx test/lab/enter.ts tsx test/lab/connection-speed.ts
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { Connections } from '../../runner/connection/connections.ts';
import { sh } from '../../runner/connection/script.ts';
import { startHosts } from './support/hosts.ts';

async function medianMs(times, work) {
  const taken = [];
  for (let round = 0; round < times; round++) {
    const start = performance.now();
    await work(round);
    taken.push(performance.now() - start);
  }
  return Number(taken.sort((a, b) => a - b)[times >> 1].toFixed(1));
}

/** A proxy that holds every chunk 20 ms in each direction. */
async function startSlowProxy(host) {
  const relay = (from, to) =>
    from
      .on('data', (chunk) => setTimeout(() => to.write(chunk), 20))
      .on('error', () => to.destroy())
      .on('end', () => setTimeout(() => to.end(), 20));
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host, port: 22, noDelay: true });
    relay(near, far);
    relay(far, near);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { address: '127.0.0.1', port: server.address().port };
}

async function measure(lab, route, file) {
  const sshArguments = `${lab.hostVars('tick').ansible_ssh_common_args} -o HostKeyAlias=tick`;
  const login = { name: 'tick', transport: 'ssh', user: 'ops', keyFile: lab.keyFile, sshArguments, ...route };
  const connections = new Connections({ warn: console.warn });
  const shell = (name) => connections.shell({ ...login, name }, { user: 'root' });
  const run = (script, stdin = undefined) => shell('0').run({ script, stdin });
  const figures = {
    'connect, sudo and first reply': await medianMs(9, (round) => shell(`${round}`).run({ script: sh`true` })),
    'request without output': await medianMs(99, () => run(sh`true`)),
    'request with output': await medianMs(99, () => run(sh`echo a`)),
    '100 requests with output, pipelined': await medianMs(9, () =>
      Promise.all(Array.from({ length: 100 }, () => run(sh`echo a`))),
    ),
    '64 MiB payload': await medianMs(3, () => run(sh`true`, { file })),
  };
  await connections.close();
  return figures;
}

const lab = await startHosts(['tick']);
try {
  const { address } = lab.hosts.tick;
  const file = join(lab.dir, 'payload');
  await writeFile(file, randomBytes(64 * 2 ** 20));
  console.log('Median ms, no added delay:', await measure(lab, { address }, file));
  console.log('Median ms, 40 ms round trip:', await measure(lab, await startSlowProxy(address), file));
} finally {
  await lab.stop();
}
