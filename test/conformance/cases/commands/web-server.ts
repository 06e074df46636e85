// What the cases of uri and get_url talk to.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';

const ECHOED = ['authorization', 'cache-control', 'content-type', 'cookie', 'x-key'];
const JSON_TYPE = { 'content-type': 'application/json' };
const ARCHIVE = Buffer.alloc(2048);
new Header({ path: 'a', type: 'File', mode: 0o640, size: 0, uid: 0, gid: 0, mtime: new Date(1e12) }).encode(ARCHIVE);
const TOOL_MD5 = createHash('md5').update('tool\n').digest('hex');

async function answer(request): Promise<[number, object, (string | Buffer)?]> {
  const { method, headers } = request;
  const { pathname, searchParams } = new URL(request.url, 'http://server');
  const body = (await buffer(request)).toString();
  const [, route, detail] = pathname.split('/');
  const echoed = Object.fromEntries(ECHOED.map((name) => [name, headers[name]]));
  const echo = JSON.stringify({ method, body, query: searchParams.toString(), ...echoed });
  if (route === 'echo') return [200, JSON_TYPE, echo];
  if (route === 'status') return [Number(detail), JSON_TYPE, '{"why": "asked"}'];
  if (route === 'redirect')
    return [Number(detail), { location: searchParams.get('to'), 'set-cookie': 'hop=1; Path=/' }];
  if (route === 'private')
    return headers.authorization ? [200, JSON_TYPE, echo] : [401, { 'www-authenticate': 'Basic realm="x"' }];
  if (route === 'zipped') return [200, { 'content-encoding': 'gzip' }, gzipSync('plain\n')];
  if (route === 'named') return [200, { 'content-disposition': 'attachment; filename="../given.txt"' }, 'tool\n'];
  if (route === 'latin') return [200, { 'content-type': 'text/plain; charset=iso-8859-15' }, Buffer.from([0xe9])];
  if (route === 'archive.tar') return [200, {}, ARCHIVE];
  if (route === 'sums') return [200, {}, `${'0'.repeat(32)}  other\n${TOOL_MD5}  tool\n`];
  return [200, { 'content-type': 'text/plain', 'set-cookie': ['a=1', 'b=2'], 'x-twice': ['1', '2'] }, 'tool\n'];
}

export async function start({ gateway }) {
  const server = createServer(async (request, response) => {
    const [status, headers, body = ''] = await answer(request);
    response.sendDate = false;
    response
      .writeHead(status, { ...headers, 'content-length': Buffer.byteLength(body), connection: 'close' })
      .end(body);
  });
  await once(server.listen(8080, gateway), 'listening');
  return { vars: { web: `http://${gateway}:8080` }, stop: () => server.close() };
}
