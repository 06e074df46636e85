// Puts the files of host/ in the host's /srv, and serves that folder as http://repo.test.
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { quote } from 'shlex';

export async function start(lab) {
  const host = lab.hosts.tick;
  const folder = join(import.meta.dirname, 'host');
  await Promise.all(readdirSync(folder).map((name) => host.put(join(folder, name), `/srv/${name}`)));
  await host.sh(`echo ${lab.gateway} repo.test >>/etc/hosts`);
  const server = createServer(async (request, response) => {
    const { status, stdout } = await host.exec(`base64 <${quote(`/srv${request.url.split('?')[0]}`)}`);
    response.writeHead(status === 0 ? 200 : 404).end(Buffer.from(stdout, 'base64'));
  });
  await once(server.listen(80, lab.gateway), 'listening');
  return { stop: () => server.close() };
}
