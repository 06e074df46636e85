import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Agent, request } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import type { TestCluster } from './cluster.ts';

export const WRITTEN = '/api/v1/namespaces/default/configmaps';

/** Creates one object after another while `work` runs, and goes on to the next server whenever one fails. */
export async function whileWriting(cluster: TestCluster, servers: string[], work: () => Promise<unknown>, pause = 200) {
  const { clusters, users } = parse(await readFile(cluster.kubeconfig, 'utf8'));
  const pem = (data: string) => Buffer.from(data, 'base64');
  const { 'client-certificate-data': cert, 'client-key-data': key } = users[0].user;
  const agent = new Agent({
    keepAlive: true,
    ca: pem(clusters[0].cluster['certificate-authority-data']),
    cert: pem(cert),
    key: pem(key),
  });
  const create = (server: string, name: string) =>
    new Promise((resolve) => {
      const options = {
        method: 'POST',
        agent,
        headers: { 'content-type': 'application/json' },
        signal: AbortSignal.timeout(15_000),
      };
      request(cluster.urlOf(server) + WRITTEN, options, (response) => resolve(response.resume().statusCode === 201))
        .on('error', () => resolve(false))
        .end(JSON.stringify({ metadata: { name } }));
    });

  const figures = { accepted: [] as string[], failed: 0, longestGap: 0 };
  let writing = true;
  const loop = (async () => {
    for (let last = performance.now(); writing; await sleep(pause)) {
      const name = randomUUID();
      const accepted = await create(servers[figures.failed % servers.length], name);
      figures.longestGap = Math.max(figures.longestGap, Math.round(performance.now() - last));
      if (!accepted) figures.failed += 1;
      else figures.accepted.push(name);
      if (accepted) last = performance.now();
    }
  })();
  await work().finally(() => {
    writing = false;
  });
  await loop;
  agent.destroy();
  return figures;
}
