import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Lab } from './hosts.ts';

export type Catalogue = {
  releases: Record<string, string>;
  channels: Record<string, string>;
  program?: 'k3s' | 'k8e';
  wrongChecksum?: string[];
};
export type ReleaseServer = { githubUrl: string; apiUrl: string; requests: string[]; stop(): Promise<void> };

const sumLine = (content: string | Buffer, name: string) =>
  `${createHash('sha256').update(content).digest('hex')}  ${name}\n`;

/** Serves binaries in the layout of k3s's GitHub releases and of its channel server. */
export async function startReleaseServer(lab: Pick<Lab, 'gateway'>, catalogue: Catalogue): Promise<ReleaseServer> {
  const { releases, channels, program = 'k3s', wrongChecksum = [] } = catalogue;
  const server = createServer().listen(0, lab.gateway);
  await once(server, 'listening');
  const apiUrl = `http://${lab.gateway}:${(server.address() as AddressInfo).port}`;
  const githubUrl = `${apiUrl}/${program}-io/${program}`;

  async function content(url: string): Promise<string | Buffer | undefined> {
    for (const [version, file] of Object.entries(releases)) {
      // The builds of commits lie at the top.
      if (url === `${apiUrl}/${program}-${version}`) return readFile(file);
      if (url === `${apiUrl}/${program}-${version}.sha256sum`) return sumLine(await readFile(file), program);
      const assets = `${githubUrl}/releases/download/${version}`;
      if (url === `${assets}/${program}`) return readFile(file);
      if (url !== `${assets}/${program === 'k8e' ? 'SHA256SUMS' : 'sha256sum-amd64.txt'}`) continue;
      // The binary's name is a prefix of the names around it, which a careless match would take instead.
      return [
        sumLine('tar', `${program}-airgap-images-amd64.tar`),
        sumLine(wrongChecksum.includes(version) ? 'another file' : await readFile(file), program),
        sumLine('zst', `${program}-airgap-images-amd64.tar.zst`),
      ].join('');
    }
    // A channel may name a release that has no files here.
    const versions = [...Object.keys(releases), ...Object.values(channels)];
    return versions.find((version) => url === `${githubUrl}/releases/tag/${version}`);
  }

  const requests: string[] = [];
  server.on('request', async ({ url: path = '' }, response) => {
    requests.push(path);
    if (path === '/v1-release/channels') {
      const data = Object.entries(channels).map(([name, latest]) => ({ type: 'channel', name, latest }));
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
    }
    const channel = Object.keys(channels).find((name) => path === `/v1-release/channels/${name}`);
    if (channel) return response.writeHead(302, { location: `${githubUrl}/releases/tag/${channels[channel]}` }).end();
    const body = await content(apiUrl + path.replace(/%2B/gi, '+'));
    response.statusCode = body === undefined ? 404 : 200;
    response.end(body ?? 'Not Found');
  });

  async function stop() {
    server.close().closeAllConnections();
    await once(server, 'close');
  }
  return { githubUrl, apiUrl, requests, stop };
}
